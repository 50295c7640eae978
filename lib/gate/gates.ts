import type { ProposalState } from "../documents/proposals/state.ts";
import type { Action } from "../model/effect.ts";
import type { Project } from "../model/project.ts";
import type { Refusal } from "../model/verdict.ts";
import { memoised } from "../state/memo.ts";

export function proposalFacts(project: Project): Promise<ProposalState> {
  const read = async (): Promise<ProposalState> =>
    (await import("../documents/proposals/state.ts")).readProposalState(project.root);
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
        async () => await (await import("./stages.ts")).planRefusal(project, session, action),
      );
    case "proposals":
      if (action === "test_write" || action === "git_commit") return undefined;
      return (await import("../workflows/proposals.ts")).codeRefusal(project, await proposalFacts(project));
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
  return await (await import("./content.ts")).evidenceGate(project, session, action);
}
