import type { Looks } from "../core/disk.ts";
import type { EntryTest, Selection } from "../core/effect.ts";
import { matcher } from "./pattern.ts";
import { lastName } from "./value.ts";

const MAX_LOOKS = 2000;
const UNITS: Readonly<Record<string, number>> = { c: 1, w: 2, b: 512, "": 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const TYPES: Readonly<Record<string, string>> = { f: "file", d: "directory", l: "symlink" };

export function inAnyCase(glob: string): string {
  return glob.replace(/[a-z]/gi, (char) => `[${char.toLowerCase()}${char.toUpperCase()}]`);
}

/** A test of `find` in a form whose outcome for an entry can be told. */
export function entryTest(test: string, value = "", negated = false): EntryTest[] {
  const glob = /^[\w./*?@+~#{}, -]+$/.test(value);
  switch (test) {
    case "-name":
      return glob ? [{ of: "name", value, negated }] : [];
    case "-path":
    case "-wholename":
      return glob ? [{ of: "path", value, negated }] : [];
    case "-ipath":
      return glob ? [{ of: "path", value: inAnyCase(value), negated }] : [];
    case "-lname":
      return negated ? [] : [{ of: "type", value: "l", negated }];
    case "-type":
      return Object.hasOwn(TYPES, value) && !negated ? [{ of: "type", value, negated }] : [];
    case "-xtype":
      // Only a symlink can lead to nothing.
      return value === "l" && !negated ? [{ of: "type", value, negated }] : [];
    case "-empty":
      return negated ? [] : [{ of: "empty", value: "", negated }];
    case "-size":
      return /^\+\d+[cwbkMG]?$/.test(value) && !negated ? [{ of: "larger", value, negated }] : [];
    default:
      return [];
  }
}

/** Nothing when it cannot be told. */
function holds(disk: Looks, { of, value }: EntryTest, path: string, shown: string): boolean | undefined {
  if (of === "name") return matcher(value)(lastName(shown));
  if (of === "path") return matcher(value)(shown);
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
  { from, depth, tests }: Selection,
  top: string,
  names: readonly string[],
): boolean {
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
