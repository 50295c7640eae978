import { planStageRefuses } from "../documents/proposals/boundary.ts";
import type { ProposalState } from "../documents/proposals/state.ts";
import type { Effect } from "../model/effect.ts";
import * as say from "../model/messages/proposal_gate.ts";
import { foldPath, pathWithin } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import { type Refusal, refuse } from "../model/verdict.ts";
import { actionOf, exceeds } from "./actions.ts";

/** Git is free here, and so is a call with nothing in it. */
export function needsProposal(project: Project, effect: Effect): boolean {
  if (effect.kind === "stage" || effect.kind === "commit") return false;
  if (effect.kind === "unknown" && effect.why === "input") return false;
  return exceeds(actionOf(project, effect) ?? "read", "test_write");
}

export function codeRefusal({ config }: Project, { launched, active }: ProposalState): Refusal | undefined {
  if (!launched || (active && (active.planApproved || !config.requirePlan))) return undefined;
  return active?.slug === undefined
    ? refuse("proposal_required", say.noProposal, "spec_write", ["proposal"])
    : refuse("proposal_plan_required", say.planUnapproved(active.slug), "spec_write", ["PLAN_APPROVED"]);
}

export function proposalRefusal(project: Project, facts: ProposalState, effect: Effect): Refusal | undefined {
  const { launched, active } = facts;
  const { platform } = project.machine;
  if (launched && active?.slug && !active.planApproved && effect.kind === "write" && effect.change !== "mkdir") {
    const path = pathWithin(platform, project.root, effect.path);
    if (path !== undefined && planStageRefuses(active.slug, foldPath(platform, path), effect.reach)) {
      const open = project.config.requirePlan ? "spec_write" : "code_write";
      return refuse("proposal_plan_stage", say.earlyDelta(active.slug), open, ["PLAN_APPROVED"]);
    }
  }
  return needsProposal(project, effect) ? codeRefusal(project, facts) : undefined;
}
