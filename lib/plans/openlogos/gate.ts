import { type Effect, exceeds } from "../../core/effect.ts";
import { foldPath, pathWithin } from "../../core/paths.ts";
import { type Refusal, refuse } from "../../core/refusal.ts";
import { actionOf } from "../../policy/gates.ts";
import type { Project } from "../../project/project.ts";
import { planStageRefuses } from "./location.ts";
import * as say from "./messages.ts";
import type { PlanState, ProposalState } from "./state.ts";

/** Git is free here, and so is a call with nothing in it. */
export function needsProposal(project: Project, effect: Effect): boolean {
  if (effect.kind === "stage" || effect.kind === "commit") return false;
  if (effect.kind === "unknown" && effect.why === "input") return false;
  return exceeds(actionOf(project, effect) ?? "read", "test_write");
}

/** Only `require_plan` lets an approval lapse. */
export function planStands({ config }: Project, plan: PlanState): boolean {
  return plan === "approved" || (plan === "changed" && !config.requirePlan);
}

export function codeRefusal({ config }: Project, { launched, active }: ProposalState): Refusal | undefined {
  if (!launched || (active && (active.plan === "approved" || !config.requirePlan))) return undefined;
  if (active?.slug === undefined) {
    return refuse("proposal_required", say.noProposalProposalGate, "spec_write", ["proposal"]);
  }
  const advice = active.plan === "changed" ? say.planChanged : say.planUnapproved;
  return refuse("proposal_plan_required", advice(active.slug), "spec_write", ["PLAN_APPROVED"]);
}

export function proposalRefusal(project: Project, facts: ProposalState, effect: Effect): Refusal | undefined {
  const { launched, active } = facts;
  const { platform } = project.machine;
  const writes = effect.kind === "write" && effect.change !== "mkdir";
  if (launched && active?.slug && !planStands(project, active.plan) && writes) {
    const path = pathWithin(platform, project.root, effect.path);
    if (path !== undefined && planStageRefuses(active.slug, foldPath(platform, path), effect.reach)) {
      const open = project.config.requirePlan ? "spec_write" : "code_write";
      const advice = active.plan === "changed" ? say.planChanged : say.earlyDelta;
      return refuse("proposal_plan_stage", advice(active.slug), open, ["PLAN_APPROVED"]);
    }
  }
  return needsProposal(project, effect) ? codeRefusal(project, facts) : undefined;
}
