import { dirname } from "pathe";
import type { Disk } from "../core/disk.ts";
import { Fault } from "../core/fault.ts";
import type { Entry, FileTable } from "./file_table.ts";
import { type Index, parseIndex } from "./index_file.ts";
import * as say from "./messages.ts";
import { git, linesOf, QUOTED_NAMES, unquote } from "./run.ts";

/** Turns off every setting that lets Git skip a look at a file, run a hook or write beside its index. */
const STRICT = [
  ...QUOTED_NAMES,
  ...[
    "core.fsmonitor=false",
    "core.trustctime=true",
    "core.checkStat=default",
    "core.ignoreStat=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "core.hooksPath=/dev/null",
    "core.safecrlf=false",
  ].flatMap((setting) => ["-c", setting]),
];

const AS_PLAIN_INDEX = ["update-index", "--no-split-index", "--index-version=3", "--force-write-index"];

type GitIn = (cwd: string, args: readonly string[], lines?: readonly string[]) => Promise<string>;

function withIndex(index: string): GitIn {
  return (cwd, args, lines) =>
    git(cwd, [...STRICT, ...args], {
      env: { GIT_INDEX_FILE: index },
      input: lines && new TextEncoder().encode(lines.map((line) => `${line}\n`).join("")),
    });
}

/** The copy keeps the index's mtime, by which Git knows to reread files that changed in the same second. */
function copyIndex(from: string, to: string): Uint8Array {
  try {
    const written = Deno.statSync(from).mtime ?? 1;
    const bytes = Deno.readFileSync(from);
    Deno.writeFileSync(to, bytes);
    Deno.utimeSync(to, written, written);
    return bytes;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return new Uint8Array();
    throw error;
  }
}

/**
 * Hashes files in an index of their own, which stores no object. It starts from their present entries, since those
 * decide modes and line endings as they would for `git add`.
 */
export async function hashFiles(
  index: string,
  top: string,
  files: Map<string, Entry | undefined>,
): Promise<Map<string, Entry>> {
  if (files.size === 0) return new Map();
  const run = withIndex(index);
  const known = [...files].flatMap(([quoted, entry]) => entry ? [`${entry}\t${quoted}`] : []);
  if (known.length > 0) await run(top, ["update-index", "--index-info"], known);
  await run(
    top,
    ["update-index", "--add", "--remove", "--replace", "--info-only", "--stdin"],
    [...files.keys()].sort(),
  );
  return new Map(
    linesOf(await run(top, ["ls-files", "--stage"])).map((line) => {
      const tab = line.indexOf("\t");
      return [unquote(line.slice(tab + 1)), line.slice(0, tab - 2)];
    }),
  );
}

/** A sparse checkout leaves out whole folders, so each is looked for once. */
function present(disk: Disk, top: string, names: readonly string[]): string[] {
  const folders = new Map<string, boolean>();
  return names.filter((quoted) => {
    const path = `${top}/${unquote(quoted)}`;
    const folder = dirname(path);
    if (!folders.has(folder)) folders.set(folder, disk.kind(folder) === "directory");
    return folders.get(folder) && disk.kind(path) !== "missing";
  });
}

interface Suspects {
  readonly top: string;
  readonly prefix: string;
  /** What the index holds. */
  readonly files: FileTable;
  /** The quoted full name of each file that may differ from it; nothing for one that is gone. */
  readonly suspects: Map<string, string | undefined>;
  readonly announced: readonly string[];
}

/** Works on a copy of the index, so that staging at the same moment cannot hide a change from both sides. */
export async function findSuspects(disk: Disk, directory: string, copy: string, index?: string): Promise<Suspects> {
  const questions = ["--show-object-format", "--absolute-git-dir", "--show-toplevel", "--show-prefix"];
  const [format, gitDirectory, top = "", prefix = ""] = (await git(directory, ["rev-parse", ...questions])).split("\n");
  const bytes = copyIndex(index ?? `${gitDirectory}/index`, copy);
  const run = withIndex(copy);
  const parse = (file: Uint8Array): Index | undefined => parseIndex(file, format === "sha256" ? 32 : 20, prefix);
  const read = async (): Promise<Index | undefined> =>
    parse(bytes) ?? await run(directory, AS_PLAIN_INDEX).then(() => parse(Deno.readFileSync(copy)));
  const [differing, untracked, parsed] = await Promise.all([
    run(directory, ["diff-files", "--name-status", "--ignore-submodules", ...prefix ? ["--", "."] : []]),
    run(directory, ["ls-files", "--full-name", "--others", "--exclude-standard"]),
    read(),
  ]);
  if (!parsed) throw new Fault("git_failed", say.unknownIndex);

  const nameOf = (quoted: string): string => unquote(quoted).slice(prefix.length).replace(/\/$/, "");
  const suspects = new Map<string, string | undefined>();
  for (const quoted of [...parsed.doubtful, ...present(disk, top, parsed.skipped), ...linesOf(untracked)]) {
    suspects.set(nameOf(quoted), quoted);
  }
  for (const line of linesOf(differing)) {
    suspects.set(nameOf(line.slice(2)), line[0] === "D" ? undefined : line.slice(2));
  }
  return { top, prefix, files: parsed.files, suspects, announced: parsed.announced.map(nameOf) };
}
