import { LATE, within } from "../core/deadline.ts";
import type { Call } from "../core/effect.ts";
import type { EventOf } from "../core/event.ts";
import { type Reply, SILENCE } from "../core/reply.ts";
import { planGate } from "../policy/facts.ts";
import type { Project } from "../project/project.ts";
import type { HookType } from "../supervisor/hook_types.ts";
import { approvalIn, callIn, callKey, mayCommit, runsProjectCode } from "./call.ts";
import { deadlineFault, failureReply } from "./failure.ts";
import { noteRead } from "./last_read.ts";
import type { Scene } from "./scene.ts";

const CONTENT_GATE_SECONDS = 60;

type Before = EventOf<"pre-tool">;

/** Commits and releases wait for Git, and must not get through by making it slow. */
function waitsForGit({ effects }: Call): boolean {
  return effects.some((effect) =>
    ["commit", "release", "git", "stage"].includes(effect.kind) ||
    (effect.kind === "tool" && (effect.action === "git_commit" || effect.action === "release"))
  );
}

/** What must be remembered of a call that passed. Plain writes leave nothing. */
async function noted(project: Project, type: HookType, event: Before, call: Call): Promise<Reply> {
  if (call.effects.every(({ kind }) => kind === "write")) return SILENCE;
  const { noteAllowed } = await import("./before_tool.ts");
  const reply = await within(type.deadlineMs, noteAllowed(project, event, call));
  return reply === LATE ? failureReply(project, type, deadlineFault(type)) : reply;
}

export async function beforeTool(scene: Scene<Project | undefined>, type: HookType, event: Before): Promise<Reply> {
  const { machine, project, adapter } = scene;
  const call = await callIn(machine, project, event.cwd, event.tool);
  if (call.effects.length === 0) {
    if (project) noteRead(project, event);
    return SILENCE;
  }
  const approval = adapter.asks && approvalIn(call);
  if (project && approval) {
    return await (await import("./refusing.ts")).askPerson({ ...scene, project }, event, approval);
  }

  const slow = waitsForGit(call);
  const asked = (await import("./call.ts")).objectionTo(scene, { ...event, call, dryRun: false });
  const objection = await within(slow ? CONTENT_GATE_SECONDS * 1000 : type.deadlineMs, asked);
  if (objection === undefined) return project ? await noted(project, type, event, call) : SILENCE;
  if (objection === LATE && !slow) throw deadlineFault(type);
  const { refusalReply, slowReply } = await import("./refusing.ts");
  return objection === LATE ? slowReply(project, CONTENT_GATE_SECONDS) : await refusalReply(scene, event, objection);
}

/** Notes what the gate let through, so that what follows from it can be told from what no hook saw. */
export async function noteAllowed(
  project: Project,
  { session, tool }: EventOf<"pre-tool">,
  call: Call,
): Promise<Reply> {
  if (project.workflow === "stages") {
    for (const effect of call.effects) {
      if (effect.kind === "gatepost") {
        await (await import("../plans/flowguard/tasks.ts")).noteOwnCall(project, session, effect.args);
      }
    }
  }
  if (project.worktree === undefined) return SILENCE;
  if (mayCommit(call) && project.workflow !== "proposals") {
    await (await import("../policy/notice.ts")).expectCommit(project);
  }
  if (runsProjectCode(call) && await planGate(project, session, "code_write")) {
    await (await import("../policy/notice.ts")).watchTree(project, await callKey(session, tool));
  }
  return SILENCE;
}
