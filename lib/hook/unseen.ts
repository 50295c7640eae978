import { changedSinceWatch, ungatedCommits } from "../gate/notice.ts";
import * as say from "../model/messages/hook.ts";
import type { Project } from "../model/project.ts";
import type { Text } from "../model/text.ts";
import type { Reply } from "../model/verdict.ts";
import { appendLog } from "../state/log.ts";
import { SILENCE, tell } from "./replies.ts";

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
  const { classifyPath } = await import("../workflows/paths.ts");
  const code = changed.filter((path) => classifyPath(project, path) === "code_write");
  return noticed(project, "ungated_write", code, say.wroteCode(code));
}
