import { headCommit } from "./queries.ts";
import { git, gitList } from "./run.ts";

export interface ReviewChanges {
  /** Tracked files that differ from HEAD, relative to `cwd`. */
  readonly changed: readonly string[];
  readonly patch: string;
  /** Files that HEAD cannot be compared with. */
  readonly added: readonly string[];
}

/** What a review of the worktree is about, leaving out some folders. */
export async function reviewChanges(cwd: string, except: readonly string[]): Promise<ReviewChanges> {
  const paths = ["--", ".", ...except.map((folder) => `:(exclude)${folder}`)];
  const head = await headCommit(cwd);
  const diff = ["-c", "core.quotePath=false", "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--relative"];
  const [added, changed, patch] = await Promise.all([
    gitList(cwd, ["ls-files", "-z", "--others", "--exclude-standard", ...head ? [] : ["--cached"], ...paths]),
    head ? gitList(cwd, [...diff, "-z", "--name-only", head, ...paths]) : [],
    head ? git(cwd, [...diff, head, ...paths]) : "",
  ]);
  return { changed, patch, added };
}
