import { endOperation, isOperationApproved } from "../approvals/grants.ts";
import type { EvidenceRow } from "../checks/evidence.ts";
import type { Call } from "../core/effect.ts";
import type { EventOf } from "../core/event.ts";
import { merged, type Reply, SILENCE, tell } from "../core/reply.ts";
import { printable } from "../core/text.ts";
import { leftBehind } from "../plans/flowguard/commit.ts";
import type { Task } from "../plans/flowguard/documents/terms.ts";
import type { Project } from "../project/project.ts";
import { approvalIn, callKey, mayCommit, runsProjectCode } from "./call.ts";
import * as say from "./messages.ts";
import { commitsUnseen, writesUnseen } from "./unseen.ts";

/** The state that a finished call must update. It holds no command or output, so it can be stored for a retry. */
export interface FollowUp {
  readonly session: string;
  readonly key: string;
  /** Set for a call of `gatepost approve`: whether it succeeded. */
  readonly approved?: boolean;
  readonly watched: boolean;
  readonly history: boolean;
  readonly committed: boolean;
  readonly testsFailed: boolean;
  readonly documents: readonly string[];
}

/** Records what the call showed as evidence. */
export type Observer = (task: Task | undefined) => Promise<EvidenceRow | undefined>;

export async function planFollowUp(
  { session, tool, result }: EventOf<"post-tool">,
  call: Call,
  documents: readonly string[],
): Promise<FollowUp> {
  const failed = result.status === "failed" || (result.exitCode ?? 0) !== 0;
  return {
    session,
    key: await callKey(session, tool),
    approved: approvalIn(call) && result.status === "finished" && !failed,
    watched: runsProjectCode(call),
    history: mayCommit(call),
    committed: !failed && call.effects.some(({ kind }) => kind === "commit"),
    testsFailed: failed && call.direct &&
      call.effects.some((effect) => effect.kind === "run" && effect.role === "test"),
    documents,
  };
}

async function approval(project: Project, { session, key, approved }: FollowUp): Promise<Reply> {
  if (approved === undefined) return SILENCE;
  const outcome = await (await import("../approvals/dialog.ts")).settleDialog(project, session, key, approved);
  return tell(project, "both", outcome ? [outcome] : []);
}

async function evidence(project: Project, { session }: FollowUp, observe: Observer): Promise<Reply> {
  if (project.workflow === "proposals") return SILENCE;
  const task = project.workflow === "stages"
    ? await (await import("../plans/flowguard/tasks.ts")).currentTask(project, session)
    : undefined;
  const row = await observe(task);
  return tell(project, "both", row ? [say.recorded(row.id, row.result, printable(row.summary))] : []);
}

/** A person's approval of a merge or rebase ends with it. */
async function operation(project: Project): Promise<void> {
  if (!isOperationApproved(project)) return;
  if (!await (await import("../git/queries.ts")).operationInProgress(project.root)) endOperation(project);
}

export async function followUp(project: Project, plan: FollowUp, observe: Observer): Promise<Reply> {
  if (plan.history) await operation(project);
  return [
    await approval(project, plan),
    await evidence(project, plan, observe),
    plan.watched ? await writesUnseen(project, plan.key) : SILENCE,
    await commitsUnseen(project),
    plan.committed && project.workflow === "stages" ? await leftBehind(project, plan) : SILENCE,
    plan.documents.length > 0
      ? await (await import("../plans/flowguard/briefing.ts")).lapseReply(project, plan.session, plan.documents)
      : SILENCE,
  ].reduce(merged);
}
