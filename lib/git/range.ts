import { git, gitList } from "./run.ts";

/** The commit where HEAD left `base`. Nothing when they share no history, as in a shallow clone. */
export async function forkPoint(cwd: string, base: string): Promise<string | undefined> {
  return await git(cwd, ["merge-base", base, "HEAD"], { optional: true }) || undefined;
}

/** The files below `cwd` that differ between a commit and HEAD, relative to it. A rename is both of its names. */
export function changedSince(cwd: string, commit: string): Promise<string[]> {
  return gitList(cwd, [
    "diff-tree",
    "-r",
    "-z",
    "--relative",
    "--name-only",
    "--ignore-submodules=none",
    commit,
    "HEAD",
    "--",
  ]);
}

/** Checks HEAD out into a new folder, borrowing the repository's objects and leaving no trace in it. */
export async function cloneHead(worktree: string, head: string, folder: string): Promise<void> {
  await git(worktree, ["clone", "-q", "--shared", "--no-checkout", ".", folder]);
  await git(folder, ["-c", "core.hooksPath=/dev/null", "checkout", "-q", "--detach", head]);
}

/** The ignored files of a worktree; a wholly ignored folder is one name that ends in a slash. */
export function ignoredPaths(worktree: string): Promise<string[]> {
  return gitList(worktree, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
}
