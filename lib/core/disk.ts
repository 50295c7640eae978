import { causeOf, Fault } from "./fault.ts";
import * as say from "./messages.ts";

/** The one way to read files. Only `exactText` throws: to the others, what cannot be read counts as absent. */
export interface Disk {
  /** Does not follow a final symlink. */
  kind(path: string): "file" | "directory" | "symlink" | "missing";
  list(directory: string): string[];
  readLink(path: string): string | undefined;
  /** Nothing for what is not a regular file, or is too large to analyse. */
  readText(path: string): string | undefined;
  /**
   * A file's text with any BOM kept, or nothing when it is absent. Every other failure is a `Fault` that names it.
   * The whole lines inside the first `skipped` span are left out, also of what a memo keeps.
   */
  exactText(path: string, skipped?: Span): string | undefined;
}

const MAX_ANALYSED_BYTES = 16 * 1024 * 1024;

export function orAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function kindOf(path: string): ReturnType<Disk["kind"]> {
  const info = orAbsent(() => Deno.lstatSync(path));
  if (!info) return "missing";
  return info.isSymlink ? "symlink" : info.isDirectory ? "directory" : "file";
}

function namesIn(directory: string): string[] {
  return Array.from(Deno.readDirSync(directory), (entry) => entry.name).sort();
}

function textOf(path: string): string | undefined {
  const { isFile, size } = Deno.statSync(path);
  return isFile && size <= MAX_ANALYSED_BYTES ? Deno.readTextFileSync(path) : undefined;
}

export const DISK: Disk = {
  kind: (path) => seen("kind", path, kindOf(path)),
  list: (path) => seen("list", path, orAbsent(() => namesIn(path)) ?? []),
  readLink: (path) => seen("readLink", path, orAbsent(() => Deno.readLinkSync(path))),
  readText: (path) => seen("readText", path, orAbsent(() => textOf(path))),
  exactText,
};

const MAX_MEBIBYTES = 16;

export function isAbsent(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound ||
    (error instanceof Error && "code" in error && error.code === "ENOTDIR");
}

function strictText(path: string): string | undefined {
  let bytes: Uint8Array;
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile || size > MAX_MEBIBYTES * 2 ** 20) {
      throw new Fault("file_unreadable", say.tooLarge(path, MAX_MEBIBYTES));
    }
    bytes = Deno.readFileSync(path);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error instanceof Fault ? error : new Fault("file_unreadable", say.cannotRead(path, causeOf(error)));
  }
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Fault("file_not_text", say.notText(path), say.saveAsUtf8);
  }
}

function withoutLines(text: string, [open, close]: Span): string {
  const start = text.indexOf(open);
  const from = start < 0 ? -1 : text.indexOf("\n", start);
  const to = from < 0 ? -1 : text.lastIndexOf("\n", text.indexOf(close, start));
  return to > from ? text.slice(0, from) + text.slice(to) : text;
}

function exactText(path: string, skipped?: Span): string | undefined {
  try {
    const text = strictText(path);
    return seen("exactText", path, text && skipped ? withoutLines(text, skipped) : text, skipped);
  } catch (error) {
    unrepeatable();
    throw error;
  }
}

/** The marks around a part of a file that its reader has no use for. */
export type Span = readonly [open: string, close: string];

/** One look at the disk, and what it showed. */
export type Input = readonly [
  look: "kind" | "list" | "readLink" | "readText" | "exactText",
  path: string,
  seen: unknown,
  skipped?: Span,
];

interface Trail {
  readonly inputs: Input[];
  repeatable: boolean;
}

const trails = new Set<Trail>();

/** Every look at the disk passes through here, so that a computation can tell what its result rests on. */
function seen<T>(look: Input[0], path: string, result: T, skipped?: Span): T {
  for (const { inputs } of trails) inputs.push([look, path, result, skipped]);
  return result;
}

/** Says that something happened which a second look could not confirm: Git ran, state changed, or a read failed. */
export function unrepeatable(): void {
  for (const trail of trails) trail.repeatable = false;
}

/** Runs `compute`, and gives all that it read if that is all that it did. */
export async function traced<T>(
  compute: () => Promise<T>,
): Promise<{ value: T; inputs: readonly Input[] | undefined }> {
  const trail: Trail = { inputs: [], repeatable: true };
  trails.add(trail);
  try {
    const value = await compute();
    return { value, inputs: trail.repeatable ? trail.inputs : undefined };
  } finally {
    trails.delete(trail);
  }
}

/** The files below `directory`, relative to it. Hidden ones such as `.gitkeep` are left out; links are not followed. */
export function filesUnder(disk: Disk, directory: string): string[] {
  return disk.list(directory).filter((name) => !name.startsWith(".")).flatMap((name) =>
    disk.kind(`${directory}/${name}`) === "directory"
      ? filesUnder(disk, `${directory}/${name}`).map((below) => `${name}/${below}`)
      : [name]
  );
}

/** The looks that never throw, which is all that the analysis of a command needs. */
export type Looks = Omit<Disk, "exactText">;

/** Runs a search whose looks no memo should rest on. The caller then reads again whatever its answer depends on. */
export async function untraced(search: () => Promise<void>): Promise<void> {
  const paused = [...trails];
  trails.clear();
  try {
    await search();
  } finally {
    for (const trail of paused) trails.add(trail);
  }
}
