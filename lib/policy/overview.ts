import { activeWaiver } from "../approvals/waiver.ts";
import type { EvidenceKind, EvidenceReport } from "../checks/evidence.ts";
import { evidenceRefusal } from "../checks/gate.ts";
import { loadEvidence } from "../checks/record.ts";
import { Fault } from "../core/fault.ts";
import type { Refusal } from "../core/refusal.ts";
import type { Text } from "../core/text.ts";
import { uncommitted } from "../git/commit.ts";
import { importStages, loadBoard } from "../plans/flowguard/board.ts";
import { STAGE_IDS, type StageState } from "../plans/flowguard/documents/stage.ts";
import type { Task } from "../plans/flowguard/documents/terms.ts";
import { proposalStep } from "../plans/openlogos/reminder.ts";
import type { Project } from "../project/project.ts";
import { evidenceNeeds, gateRefusal, planGate } from "./facts.ts";
import * as say from "./messages.ts";

export interface Overview {
  readonly task: Task | undefined;
  readonly waiver: { readonly reason: string } | undefined;
  readonly stages: readonly StageState[];
  /** The kinds that a release needs, which include those of a commit. */
  readonly kinds: readonly EvidenceKind[];
  readonly evidence: EvidenceReport | undefined;
  readonly gates: Readonly<Record<"code" | "commit" | "release", Refusal | undefined>>;
}

/** A document that cannot be read closes the gates, which then say why. */
async function stagesOf(project: Project, task: Task | undefined): Promise<StageState[]> {
  try {
    return task ? await loadBoard(project, task.id, STAGE_IDS.length) : [];
  } catch (error) {
    if (error instanceof Fault) return [];
    throw error;
  }
}

/** All three gates and what they rest on, from one look at the worktree. */
export async function overviewOf(project: Project, session: string | undefined): Promise<Overview> {
  await importStages(project, "committed");
  const commit = await evidenceNeeds(project, session, "git_commit");
  const { task, kinds } = await evidenceNeeds(project, session, "release");
  const evidence = project.workflow === "proposals" ? undefined : await loadEvidence(project, task);
  const lacking = (gate: "git_commit" | "release", needed: readonly EvidenceKind[]): Refusal | undefined =>
    evidence && needed.length > 0 ? evidenceRefusal(project, gate, needed, evidence) : undefined;
  return {
    task,
    waiver: project.workflow === "stages" ? await activeWaiver(project) : undefined,
    stages: await stagesOf(project, task),
    kinds,
    evidence,
    gates: {
      code: await planGate(project, session, "code_write"),
      commit: await planGate(project, session, "git_commit") ?? lacking("git_commit", commit.kinds),
      release: await planGate(project, session, "release") ?? lacking("release", kinds),
    },
  };
}

export interface NextStep {
  readonly text: Text;
  readonly needsPerson: boolean;
}

/** The next step, given the two gates that every change passes. A release is left for a person to bring up. */
export async function stepAfter(
  project: Project,
  code: Refusal | undefined,
  commit: Refusal | undefined,
): Promise<NextStep> {
  if (code) return { text: code.fix, needsPerson: code.needsPerson ?? false };
  if (project.workflow === "proposals") return await proposalStep(project);
  const clean = (await uncommitted(project, ["."])).length === 0;
  if (clean && project.workflow === "checks") return { text: say.nothingToCommit, needsPerson: false };
  if (commit) return { text: say.codeThen(commit.fix), needsPerson: commit.needsPerson ?? false };
  return { text: clean ? say.endTask : say.commitNow, needsPerson: false };
}

export async function nextStep(project: Project, session: string | undefined): Promise<NextStep> {
  const code = await gateRefusal(project, session, "code_write");
  return await stepAfter(project, code, code ? undefined : await gateRefusal(project, session, "git_commit"));
}
