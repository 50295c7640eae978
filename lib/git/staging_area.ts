import { resolve } from "pathe";
import { git, gitList } from "./run.ts";

export interface StagingArea {
  readonly head: string | undefined;
  readonly commonDirectory: string;
  /** The whole index in Git's order, which is by the bytes of the paths. */
  readonly entries: readonly { mode: string; id: string; stage: string; path: string }[];
  readonly changed: readonly string[];
}

/** The index of a worktree as a reviewing tool sees it: without the user's Git variables and configuration. */
export async function readStagingArea(worktree: string): Promise<StagingArea> {
  const options = { isolated: true };
  const [head, common, index] = await Promise.all([
    git(worktree, ["rev-parse", "-q", "--verify", "HEAD"], { ...options, optional: true }),
    git(worktree, ["rev-parse", "--git-common-dir"], options),
    gitList(worktree, ["ls-files", "--stage", "-z"], options),
  ]);
  const entries = index.map((line) => {
    const tab = line.indexOf("\t");
    const [mode = "", id = "", stage = ""] = line.slice(0, tab).split(" ");
    return { mode, id, stage, path: line.slice(tab + 1) };
  });
  const changed = head
    ? await gitList(worktree, ["diff", "--cached", "--name-only", "-z", "HEAD", "--"], options)
    : entries.map(({ path }) => path);
  return { head: head || undefined, commonDirectory: resolve(worktree, common), entries, changed };
}
