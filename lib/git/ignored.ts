import { resolve } from "pathe";
import { git, gitList } from "./run.ts";

export interface IgnoreRule {
  /** The file that holds the rule, as Git names it. */
  readonly file: string;
  readonly line: number;
  /** Starts with `!` when it takes the path back in. */
  readonly pattern: string;
}

/** The last ignore rule that matches each path, tracked or not; nothing for a path that no rule matches. */
export async function ignoreRules(cwd: string, paths: readonly string[]): Promise<(IgnoreRule | undefined)[]> {
  const input = new TextEncoder().encode(paths.map((path) => `${path}\0`).join(""));
  const args = ["check-ignore", "--no-index", "--verbose", "--non-matching", "-z", "--stdin"];
  const fields = (await git(cwd, args, { input, optional: true })).split("\0");
  return paths.map((_, index) => {
    const [file, line, pattern] = fields.slice(index * 4, index * 4 + 3);
    return file && pattern ? { file, line: Number(line), pattern } : undefined;
  });
}

/** The tracked files, and the untracked ones that are not ignored, that match `pathspecs`. */
export function visibleFiles(cwd: string, pathspecs: readonly string[]): Promise<string[]> {
  return gitList(cwd, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...pathspecs]);
}

/** This clone's own list of ignored files, which linked worktrees share. */
export async function excludeFile(cwd: string): Promise<string> {
  return resolve(cwd, await git(cwd, ["rev-parse", "--git-path", "info/exclude"]));
}

/** Those of `names`, relative to `cwd`, that Git tracks. */
export function trackedAmong(cwd: string, names: readonly string[]): Promise<string[]> {
  return gitList(cwd, ["--literal-pathspecs", "ls-files", "-z", "--", ...names]);
}
