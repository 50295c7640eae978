import { linesOf } from "./names.ts";
import { headCommit } from "./queries.ts";
import { git } from "./run.ts";

const RECENT_MOVES = 200;

export interface HeadMove {
  readonly commit: string;
  /** The command that Git names, such as `commit`, `checkout` or `pull`. Plumbing names none. */
  readonly action: string;
  /** Tells this move from the others. It holds a commit's subject, so it is not for storing. */
  readonly record: string;
}

/** The latest moves of a worktree's HEAD, newest first. */
export async function headMoves(cwd: string): Promise<HeadMove[]> {
  if (!await headCommit(cwd)) return [];
  const format = ["--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
  return linesOf(await git(cwd, ["log", "--walk-reflogs", `-${RECENT_MOVES}`, ...format, "HEAD", "--"])).map(
    (record) => {
      const [commit = "", , action = ""] = record.split(/:? /, 3);
      return { commit, action, record };
    },
  );
}
