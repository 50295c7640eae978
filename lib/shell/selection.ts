import type { Looks } from "../core/disk.ts";
import type { EntryTest, Selection } from "../core/effect.ts";
import { matcher } from "./pattern.ts";
import { isKnown, lastName } from "./value.ts";

const MAX_LOOKS = 2000;
const UNITS: Readonly<Record<string, number>> = { c: 1, w: 2, b: 512, "": 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const TYPES: Readonly<Record<string, string>> = { f: "file", d: "directory", l: "symlink" };

export const REGULAR: EntryTest = { of: "type", values: ["f"], negated: false };

/** The entries whose own name matches one of the globs. */
export function named(globs: readonly string[] | undefined): Selection | undefined {
  return globs && { tests: [{ of: "name", values: globs, negated: false }] };
}

/** The values of the tests of one kind that every entry has passed, or failed if `negated`. */
export function valuesIn(
  selection: Selection | undefined,
  of: EntryTest["of"],
  negated = false,
): (readonly string[])[] {
  return selection?.tests.filter((test) => test.of === of && test.negated === negated).map(({ values }) => values) ??
    [];
}

/** Globs of which the name of every entry matches one. Nothing when any name may be picked. */
export function namesOf(selection: Selection | undefined): readonly string[] | undefined {
  return valuesIn(selection, "name")[0];
}

export function hasType(selection: Selection | undefined, type: string): boolean {
  return valuesIn(selection, "type").flat().includes(type);
}

export function mayBeNamed(selection: Selection | undefined, name: string): boolean {
  return selection?.tests.every(({ of, values, negated }) =>
    of !== "name" || values.some((glob) => matcher(glob)(name)) !== negated
  ) ?? true;
}

function inAnyCase(glob: string): string {
  return glob.replace(/[a-z]/gi, (char) => `[${char.toLowerCase()}${char.toUpperCase()}]`);
}

/** A test of `find` in a form whose outcome for an entry can be told. */
export function entryTest(test: string, value = "", negated = false): EntryTest[] {
  const glob = /^[\w./*?@+~#{}, -]+$/.test(value);
  const told = (can: boolean, of: EntryTest["of"], values = [value]): EntryTest[] =>
    can ? [{ of, values, negated }] : [];
  // A bracket that cannot be translated matches too much, which is safe only for a test that must pass.
  const name = !/[\\/]/.test(value) && (negated ? glob : isKnown(value));
  switch (test) {
    case "-name":
      return told(name, "name");
    case "-iname":
      return told(name && !value.includes("["), "name", [inAnyCase(value)]);
    case "-regex": {
      const endings = /^\.\*\\\.(\w+|\\?\(\w+(?:\\?\|\w+)*\\?\))\$?$/.exec(value)?.[1]?.match(/\w+/g);
      return told(!negated && !!endings, "name", endings?.map((ending) => `*.${ending}`));
    }
    case "-path":
    case "-wholename":
      return told(glob, "path");
    case "-ipath":
      return told(glob, "path", [inAnyCase(value)]);
    case "-lname":
      return told(!negated, "type", ["l"]);
    case "-type":
      return told(Object.hasOwn(TYPES, value) && !negated, "type");
    case "-xtype":
      // Only a symlink can lead to nothing.
      return told(value === "l" && !negated, "type");
    case "-empty":
      return told(!negated, "empty", []);
    case "-size":
      return told(/^\+\d+[cwbkMG]?$/.test(value) && !negated, "larger");
    default:
      return [];
  }
}

/** Nothing when it cannot be told. */
function holds(disk: Looks, { of, values }: EntryTest, path: string, shown: string): boolean | undefined {
  if (of === "name" || of === "path") {
    return values.some((glob) => matcher(glob)(of === "name" ? lastName(shown) : shown));
  }
  const [value = ""] = values;
  const kind = disk.kind(path);
  if (kind === "missing") return undefined;
  if (of === "type") return kind === TYPES[value];
  if (of === "empty" && kind === "directory") return disk.list(path).length === 0;
  const text = kind === "file" ? disk.readText(path) : undefined;
  if (text === undefined) return undefined;
  if (of === "empty") return text === "";
  const bytes = parseInt(value) * (UNITS[value.replace(/^\+\d+/, "")] ?? 1);
  // No character of the text stands for more than three bytes.
  return text.length * 3 <= bytes ? false : undefined;
}

/** Whether a search of `top` may yield the entry `names` below it, a folder on the way there, or something inside it. */
export function mayYield(
  disk: Looks,
  selection: Selection | undefined,
  top: string,
  names: readonly string[],
): boolean {
  const { from = top, depth, tests = [] } = selection ?? {};
  const pathOf = (way: readonly string[]): string => [top, ...way].join("/");
  const ways = [[], ...names.map((_, at) => names.slice(0, at + 1))];
  for (const way of ways) {
    if (way.length > (depth ?? Infinity)) return false;
    const shown = way.length > 0 ? [from.replace(/\/$/, ""), ...way].join("/") : from;
    if (tests.every((test) => holds(disk, test, pathOf(way), shown) !== test.negated)) return true;
    if (way.length < names.length || disk.kind(pathOf(way)) !== "directory") continue;
    for (const name of disk.list(pathOf(way))) if (ways.push([...way, name]) > MAX_LOOKS) return true;
  }
  return false;
}
