import { activeWaiver } from "../approvals/waiver.ts";
import type { EvidenceKind } from "../checks/evidence.ts";
import { type ContentGate, evidenceRefusal, requiredEvidence, uncheckedRefusal } from "../checks/gate.ts";
import { loadEvidence } from "../checks/record.ts";
import type { Action, CommitEffect, StageEffect } from "../core/effect.ts";
import type { Refusal } from "../core/refusal.ts";
import { commitContent, stagedFiles } from "../git/commit.ts";
import { unvouchedRefusal } from "../plans/flowguard/commit.ts";
import type { Task } from "../plans/flowguard/documents/terms.ts";
import { taskOf } from "../plans/flowguard/gate.ts";
import type { ProposalState } from "../plans/openlogos/state.ts";
import { CONFIG_FILE } from "../project/config.ts";
import { memoised } from "../project/memo.ts";
import type { Project } from "../project/project.ts";
import { classifyPath, type PathClass, strictestClass } from "./paths.ts";

export function proposalFacts(project: Project): Promise<ProposalState> {
  const read = async (): Promise<ProposalState> =>
    (await import("../plans/openlogos/state.ts")).readProposalState(project.root);
  return memoised(project, "proposal", project.root, read);
}

/** What a workflow wants before an action, apart from evidence: a task with its stages, or a proposal. */
export async function planGate(
  project: Project,
  session: string | undefined,
  action: Action,
): Promise<Refusal | undefined> {
  if (action === "read" || action === "spec_write") return undefined;
  switch (project.workflow) {
    case "stages":
      return await memoised(
        project,
        action,
        JSON.stringify([project.root, session]),
        async () => await (await import("../plans/flowguard/gate.ts")).planRefusal(project, session, action),
      );
    case "proposals":
      if (action === "test_write" || action === "git_commit") return undefined;
      return (await import("../plans/openlogos/gate.ts")).codeRefusal(project, await proposalFacts(project));
    case "checks":
      return undefined;
  }
}

/** Why a gate is closed, or nothing when it is open. The particular call may still be refused for its form. */
export async function gateRefusal(
  project: Project,
  session: string | undefined,
  action: Action,
): Promise<Refusal | undefined> {
  const refusal = await planGate(project, session, action);
  if (refusal || project.workflow === "proposals" || (action !== "git_commit" && action !== "release")) return refusal;
  return await (await import("./facts.ts")).evidenceGate(project, session, action);
}

interface Needs {
  readonly task: Task | undefined;
  readonly kinds: readonly EvidenceKind[];
}

/** Whose evidence counts for this session, and which kinds the gate wants. */
export async function evidenceNeeds(project: Project, session: string | undefined, gate: ContentGate): Promise<Needs> {
  const staged = project.workflow === "stages";
  const task = staged ? await taskOf(project, session) : undefined;
  return { task, kinds: requiredEvidence(project, gate, task, staged && !!await activeWaiver(project)) };
}

export async function evidenceGate(
  project: Project,
  session: string | undefined,
  gate: ContentGate,
): Promise<Refusal | undefined> {
  const { task, kinds } = await evidenceNeeds(project, session, gate);
  return kinds.length === 0 ? undefined : evidenceRefusal(project, gate, kinds, await loadEvidence(project, task));
}

/** Only a person can have changed gatepost.yaml, so it may go into a commit along with the plan. */
function classOfFiles(project: Project, files: readonly string[]): PathClass {
  return strictestClass(files.map((file) => file === CONFIG_FILE ? "spec_write" : classifyPath(project, file)));
}

function isPlanOnly(project: Project, files: readonly string[]): boolean {
  return files.length > 0 && ["free", "spec_write"].includes(classOfFiles(project, files));
}

/** Staging only specs is a spec write, so that a plan can be reviewed before there is any code. */
export async function stagingAction(project: Project, effect: StageEffect): Promise<Action> {
  const files = await stagedFiles(project, effect) ?? [];
  if (isPlanOnly(project, files)) return "spec_write";
  return effect.mode === "other" && classOfFiles(project, files) === "test_write" ? "test_write" : "code_write";
}

/** The commit gate for one commit, after the staging that the same command does before it. */
export async function commitRefusal(
  project: Project,
  session: string | undefined,
  commit: CommitEffect,
  before: readonly StageEffect[],
): Promise<Refusal | undefined> {
  const { task, kinds } = await evidenceNeeds(project, session, "git_commit");
  const staged = project.workflow === "stages";
  if (!staged && kinds.length === 0) return undefined;
  const plan = await planGate(project, session, "git_commit");
  const [content, report] = await Promise.all([
    commitContent(project, commit, before),
    plan || kinds.length === 0 ? undefined : loadEvidence(project, task),
  ]);
  const exempt = content.readable && content.files.length > 0 &&
    (staged ? isPlanOnly(project, content.files) : classOfFiles(project, content.files) === "free");
  const refusal = exempt
    ? undefined
    : plan ?? (report && (evidenceRefusal(project, "git_commit", kinds, report) ?? uncheckedRefusal(project, content)));
  return refusal ?? (staged ? await unvouchedRefusal(project, commit, content) : undefined);
}
