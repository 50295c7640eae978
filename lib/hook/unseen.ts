import { type Reply, SILENCE, tell } from "../core/reply.ts";
import type { Text } from "../core/text.ts";
import { changedSinceWatch, ungatedCommits } from "../policy/notice.ts";
import { appendLog } from "../project/log.ts";
import type { Project } from "../project/project.ts";
import * as say from "./messages.ts";

function noticed(project: Project, code: string, found: readonly string[], message: Text): Reply {
  if (found.length === 0) return SILENCE;
  appendLog(project, { type: "notice", code, detail: found.join(", ") });
  return tell(project, "both", [message]);
}

/** Commits that passed no gate. Under `proposals` there is none to pass. */
export async function commitsUnseen(project: Project): Promise<Reply> {
  const commits = project.workflow === "proposals" || project.worktree === undefined
    ? []
    : await ungatedCommits(project);
  return noticed(project, "ungated_commit", commits, say.ungated(commits));
}

/** Code that an allowed test or build command changed while the code gate was closed. */
export async function writesUnseen(project: Project, key: string): Promise<Reply> {
  const changed = await changedSinceWatch(project, key);
  if (changed.length === 0) return SILENCE;
  const { classifyPath } = await import("../policy/paths.ts");
  const code = changed.filter((path) => classifyPath(project, path) === "code_write");
  return noticed(project, "ungated_write", code, say.wroteCode(code));
}
