import type { Doubt, Frame } from "../analysis.ts";
import { isPattern, matcher, unescaped } from "../pattern.ts";
import { named } from "../selection.ts";
import { ODD_OPTIONS } from "../state.ts";
import { isAbsolute, isKnown, NAME, TEXT } from "../value.ts";

const MAX_MATCHES = 2000;
const MAX_PATTERN = 1024;

/** The words that a pattern becomes. Where they cannot be listed, two holes stand for them. */
export function expandGlob(pattern: string, { analysis, state, view }: Frame): string[] {
  const { files } = analysis;
  const literal = unescaped(pattern);
  const lost = literal.includes(TEXT) || literal.startsWith("-") ? TEXT : NAME;
  if (!isKnown(literal) || pattern.length > MAX_PATTERN) return [lost, lost];
  const names = pattern.replaceAll("\\/", "/").split("/");
  const fixed = names.slice(0, names.findIndex(isPattern)).map(unescaped);
  const anywhere = (): string[] => {
    if (names.slice(fixed.length).includes("..")) return [lost, lost];
    const last = names.at(-1);
    const root = fixed.length > 0 ? fixed.join("/") || "/" : ".";
    const found = analysis.find({
      roots: [root],
      selection: named(last && /^[\w*?.-]+$/.test(last) ? [last] : undefined),
      follows: true,
    });
    return [found, found];
  };
  if (state.variables.has(ODD_OPTIONS) || state.variables.has("GLOBIGNORE")) return [lost, lost];
  // `**` is recursive under zsh.
  if (names.includes("**") || !isKnown(state.cwd) && !isAbsolute(literal)) return anywhere();

  const real = (path: string, follow: boolean): string => files.real(state.cwd, path || ".", follow);
  let paths = [""];
  for (const [i, name] of names.entries()) {
    const slash = i < names.length - 1 ? "/" : "";
    if (!isPattern(name)) paths = paths.map((path) => path + unescaped(name) + slash);
    else {
      const matches = matcher(name);
      const shown = (entry: string): boolean => !entry.startsWith(".") || unescaped(name).startsWith(".");
      paths = paths.flatMap((path) => {
        analysis.step();
        return files.list(real(path, true)).filter((e) => shown(e) && matches(e)).map((entry) => path + entry + slash);
      });
    }
    if (paths.length > MAX_MATCHES) return anywhere();
  }
  const present = paths.filter((path) =>
    path.endsWith("/") ? files.kind(real(path, true)) === "directory" : files.kind(real(path, false)) !== "missing"
  );
  const certain = present.filter((path) => files.isCertain(real(path, false)));
  if (certain.length < present.length) view?.met.add("absent");
  const matches = view?.assumes.includes("absent") ? certain : present;
  return matches.length > 0 ? matches : [literal];
}

/** A doubt about one word moves the words after it, so `use` runs again for each way of settling those that it meets. */
export function inEveryView<T>(frame: Frame, use: (frame: Frame) => readonly T[]): readonly T[] {
  const met = new Set<Doubt>();
  const views: Doubt[][] = [[], ["dash"], ["absent"], ["absent", "dash"]];
  return views.flatMap((assumes) =>
    assumes.every((doubt) => met.has(doubt)) ? use({ ...frame, view: { assumes, met } }) : []
  );
}
