import { planGate } from "../gate/gates.ts";
import type { Call } from "../model/effect.ts";
import type { EventOf } from "../model/event.ts";
import type { Project } from "../model/project.ts";
import type { Reply } from "../model/verdict.ts";
import { callKey, mayCommit, runsProjectCode } from "./call.ts";
import { SILENCE } from "./replies.ts";

/** Notes what the gate let through, so that what follows from it can be told from what no hook saw. */
export async function noteAllowed(
  project: Project,
  { session, tool }: EventOf<"pre-tool">,
  call: Call,
): Promise<Reply> {
  if (project.workflow === "stages") {
    for (const effect of call.effects) {
      if (effect.kind === "gatepost") {
        await (await import("../gate/tasks.ts")).noteOwnCall(project, session, effect.args);
      }
    }
  }
  if (project.worktree === undefined) return SILENCE;
  if (mayCommit(call) && project.workflow !== "proposals") {
    await (await import("../gate/notice.ts")).expectCommit(project);
  }
  if (runsProjectCode(call) && await planGate(project, session, "code_write")) {
    await (await import("../gate/notice.ts")).watchTree(project, await callKey(session, tool));
  }
  return SILENCE;
}
