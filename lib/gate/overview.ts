import type { EvidenceKind, EvidenceReport } from "../model/evidence.ts";
import { Fault } from "../model/fault.ts";
import type { Project } from "../model/project.ts";
import { STAGE_IDS, type StageState } from "../model/stage.ts";
import type { Task } from "../model/task.ts";
import type { Refusal } from "../model/verdict.ts";
import { evidenceRefusal } from "../workflows/evidence.ts";
import { activeWaiver } from "./approval/standing.ts";
import { importStages, loadBoard } from "./board.ts";
import { evidenceNeeds } from "./content.ts";
import { loadEvidence } from "./evidence.ts";
import { planGate } from "./gates.ts";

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
