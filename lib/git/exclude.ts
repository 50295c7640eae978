import { resolve } from "pathe";
import { git, gitList } from "./run.ts";

/** This clone's own list of ignored files, which linked worktrees share. */
export async function excludeFile(cwd: string): Promise<string> {
  return resolve(cwd, await git(cwd, ["rev-parse", "--git-path", "info/exclude"]));
}

/** Those of `names`, relative to `cwd`, that Git tracks. */
export function trackedAmong(cwd: string, names: readonly string[]): Promise<string[]> {
  return gitList(cwd, ["--literal-pathspecs", "ls-files", "-z", "--", ...names]);
}
