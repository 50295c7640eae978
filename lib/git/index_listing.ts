import { unquote } from "./names.ts";

/** How many backdated files, and how much of them, are read again on each look. */
const MAX_BACKDATED = 256;
const MAX_BACKDATED_BYTES = 64 * 2 ** 20;

/** A mode and an object id with a space between, as Git prints them. */
export type Entry = string;

export const LIST_INDEX = ["ls-files", "--full-name", "--stage", "-v", "--debug"] as const;

export function isGitlink(entry: Entry | undefined): boolean {
  return entry?.startsWith("160000") ?? false;
}

export interface IndexListing {
  readonly entries: Map<string, Entry>;
  /** Quoted names of the files that may have changed although Git's look at their metadata says not. */
  readonly doubtful: string[];
  /** Quoted names of skip-worktree files, which are doubtful if they exist. */
  readonly skipped: string[];
  readonly gitlinks: string[];
}

/**
 * Reads the output of `LIST_INDEX`, giving names without their first `prefixLength` characters.
 *
 * Git compares times by the second. It rereads a file whose mtime is as recent as the index, and any other change
 * moves the ctime, which leaves one gap: a file whose mtime was set back, changed again within its ctime's second.
 */
export function parseIndexListing(output: string, prefixLength: number): IndexListing {
  const listing: IndexListing = { entries: new Map(), doubtful: [], skipped: [], gitlinks: [] };
  const backdated: { quoted: string; ctime: number; size: number }[] = [];
  const record = /^(\S) (\d+ \w+) (\d)\t(.+)(?:\n {2}ctime: (\d+).*\n {2}mtime: (\d+).*\n.*\n.*\n {2}size: (\d+))?/gm;
  for (let match = record.exec(output); match; match = record.exec(output)) {
    const [, tag, entry = "", stage, quoted = "", ctime, mtime, size] = match;
    listing.entries.set(unquote(quoted).slice(prefixLength), entry);
    if (isGitlink(entry)) listing.gitlinks.push(quoted);
    else if (tag === "S" || tag === "s") listing.skipped.push(quoted);
    else if (tag !== "H" || stage !== "0") listing.doubtful.push(quoted);
    else if (ctime !== mtime) backdated.push({ quoted, ctime: Number(ctime), size: Number(size) });
  }
  let budget = MAX_BACKDATED_BYTES;
  for (const { quoted, size } of backdated.sort((a, b) => b.ctime - a.ctime).slice(0, MAX_BACKDATED)) {
    if (size > budget) continue;
    budget -= size;
    listing.doubtful.push(quoted);
  }
  return listing;
}
