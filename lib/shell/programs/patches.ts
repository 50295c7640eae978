import type { Arguments } from "../options.ts";
import type { Row } from "../row.ts";
import type { Run } from "../run.ts";
import { lastName, TEXT } from "../value.ts";

/** The files that a diff names, less `strip` leading directories. Nothing when they cannot be told. */
export function diffPaths(diff: string | undefined, strip: number | "all"): string[] | undefined {
  if (diff === undefined || /^(?:new file|new) mode 120000/m.test(diff)) return undefined;
  const paths = new Set<string>();
  const add = (path: string, count = strip): void => {
    if (path !== "/dev/null") paths.add(count === "all" ? lastName(path) : path.split(/\/+/).slice(count).join("/"));
  };
  const lines = diff.split("\n").map((line) => line.trim());
  for (const [i, line] of lines.entries()) {
    const [, mark, rest = ""] =
      /^(---|\+\+\+|\*\*\*|Index:|diff --git|(?:rename|copy) (?:from|to))\s([^\t]*)/.exec(line) ?? [];
    // A removed line that began with "-- " looks like a header, but has no partner.
    const partnered = mark === "---"
      ? /^\+\+\+\s/.test(lines[i + 1] ?? "") || /^\*\*\*\s/.test(lines[i - 1] ?? "")
      : true;
    if (mark === undefined || !partnered || /^[\d,]+ [-*]{4}$/.test(rest)) continue;
    if (rest.includes('"')) return undefined;
    if (mark === "diff --git") {
      const middle = rest.length >> 1;
      const halves = rest.split(" ").length === 2
        ? rest.split(" ")
        : rest[middle] === " "
        ? [rest.slice(0, middle), rest.slice(middle + 1)]
        : [];
      for (const half of halves) add(half);
    } else if (mark.includes(" ")) add(rest, strip === "all" ? strip : Math.max(strip - 1, 0));
    else add(rest.replace(/ (?:\d{4}-\d\d-\d\d|[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d) \d.*/, "").trim());
  }
  return paths.size > 0 ? [...paths] : undefined;
}

/** A patch that cannot be read. When `git diff` prints it, the files that it covers stand at its start. */
export function untoldPatch(run: Run): void {
  run.unknown("target");
  run.write(/^\uFDD4\d+\uFDD4/.exec(run.input)?.[0] ?? "");
}

function patch(run: Run, args: Arguments): void {
  const [file, source = args.value("-i --input") ?? "-"] = args.operands;
  const strip = args.value("-p --strip");
  const paths = file === undefined ? diffPaths(run.read(source), strip === undefined ? "all" : Number(strip)) : [file];
  if (args.has("-o --output")) return;
  if (!paths || Number.isNaN(Number(strip ?? 0))) return untoldPatch(run);
  for (const path of paths) {
    run.write(path, { replaces: !args.has("--follow-symlinks") });
    if (args.has("-b --backup")) run.write(path + (args.value("-z --suffix") ?? ".orig"), { replaces: true });
  }
}

export const PATCH: Row = {
  style: "gnu",
  values: "-p -i -F -D -V -z -g --strip --input --fuzz --ifdef --version-control --suffix --get",
  flags: "--backup --follow-symlinks",
  outputs: "-o -r --output --reject-file",
  enters: "-d --directory",
  when: { "--dry-run -C --check": "read", "-e -B -Y --ed --prefix --basename-prefix": "unknown" },
  does: patch,
};

export function applyPatch(run: Run): void {
  const text = run.args[0] ?? run.input;
  const paths = run.context.patchPaths(text);
  // A hole may hold further headers.
  if (!paths || text.includes(TEXT)) run.unknown("target");
  for (const { path, removes } of paths ?? []) run.write(path, removes ? { change: "remove", replaces: true } : {});
}
