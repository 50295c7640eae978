import { type EventRules, LATE, within } from "../core/deadline.ts";
import type { Call } from "../core/effect.ts";
import type { EventOf } from "../core/event.ts";
import { type Reply, SILENCE } from "../core/reply.ts";
import { callIn } from "../effects/call.ts";
import { decide } from "../policy/decide.ts";
import { gateRefusal } from "../policy/evaluate.ts";
import { gatesCommits, plansOf } from "../policy/presets.ts";
import type { Project } from "../project/project.ts";
import { approvalIn, callKey, mayCommit, runsProjectCode, type Scene } from "./call.ts";
import { deadlineFault, failureReply } from "./failure.ts";
import { noteRead } from "./last_read.ts";

const CONTENT_GATE_SECONDS = 60;

const refusing = (): Promise<typeof import("./refusing.ts")> => import("./refusing.ts");

type Before = EventOf<"pre-tool">;

/** Commits and releases wait for Git, and must not get through by making it slow. */
function waitsForGit({ effects }: Call): boolean {
  return effects.some((effect) =>
    ["commit", "release", "git", "stage"].includes(effect.kind) ||
    (effect.kind === "tool" && (effect.action === "git_commit" || effect.action === "release"))
  );
}

/** What must be remembered of a call that passed. Plain writes leave nothing. */
async function noted(project: Project, rules: EventRules, event: Before, call: Call): Promise<Reply> {
  if (call.effects.every(({ kind }) => kind === "write")) return SILENCE;

  const reply = await within(rules.deadlineMs, noteAllowed(project, event, call));
  return reply === LATE ? failureReply(project, rules, deadlineFault(rules)) : reply;
}

export async function beforeTool(scene: Scene<Project | undefined>, rules: EventRules, event: Before): Promise<Reply> {
  const { machine, project, adapter } = scene;
  const call = await callIn(machine, project, event.cwd, event.tool);
  if (call.effects.length === 0) {
    if (project) noteRead(project, event);
    return SILENCE;
  }
  const approval = adapter.asks && approvalIn(call);
  if (project && approval) {
    return await (await refusing()).askPerson({ ...scene, project }, event, approval);
  }

  const slow = waitsForGit(call);
  const asked = decide(scene, { ...event, call, dryRun: false });
  const objection = await within(slow ? CONTENT_GATE_SECONDS * 1000 : rules.deadlineMs, asked);
  if (objection === undefined) return project ? await noted(project, rules, event, call) : SILENCE;
  if (objection === LATE && !slow) throw deadlineFault(rules);
  const { refusalReply, slowReply } = await refusing();
  return objection === LATE ? slowReply(project, CONTENT_GATE_SECONDS) : await refusalReply(scene, event, objection);
}

/** Notes what the gate let through, so that what follows from it can be told from what no hook saw. */
async function noteAllowed(project: Project, { session, tool }: Before, call: Call): Promise<Reply> {
  for (const effect of call.effects) {
    if (effect.kind === "gatepost") await (await plansOf(project))?.tasks?.noteCall(project, session, effect.args);
  }
  const commits = mayCommit(call) && gatesCommits(project);
  const watched = runsProjectCode(call) && await gateRefusal(project, session, "code_write");
  if (project.worktree === undefined || !(commits || watched)) return SILENCE;
  const { expectCommit, watchTree } = await import("../policy/notice.ts");
  if (commits) await expectCommit(project);
  if (watched) await watchTree(project, await callKey(session, tool));
  return SILENCE;
}
