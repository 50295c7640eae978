import { difference, filesText, type Item } from "../../approvals/item.ts";
import type { PlanApprovals } from "../../approvals/question.ts";
import { Fault } from "../../core/fault.ts";
import { replaceFile } from "../../core/files.ts";
import type { Project } from "../../project/project.ts";
import { PLAN_APPROVED, proposalPath } from "./location.ts";
import * as say from "./messages.ts";
import { approvedProposal, markerText, planStands, proposalText, readProposalState } from "./state.ts";

function planItems(project: Project): Item[] {
  const { root, config, machine: { disk } } = project;
  const { active } = readProposalState(disk, root);
  if (active?.slug === undefined) throw new Fault("no_proposal", say.noProposal, say.openProposal);
  if (planStands(project, active.plan)) return [];
  const folder = proposalPath(active.slug);
  const proposal = proposalText(disk, `${root}/${folder}`);
  const record = (): void =>
    replaceFile(`${root}/${folder}/${PLAN_APPROVED}`, config.requirePlan ? markerText(proposal) : "");
  if (active.plan === "changed") {
    const { extent, ...shown } = difference(approvedProposal(disk, `${root}/${folder}`), proposal);
    const summary = say.changedPlan(`${folder}/proposal.md`, extent);
    return [{ name: "plan", summary, ...shown, bound: [folder, proposal], record }];
  }
  const text = ["proposal.md", "tasks.md"].map((name) => filesText(project, `${folder}/${name}`)).join("");
  return [{ name: "plan", summary: say.plan(folder), text, bound: [folder, proposal, text], record }];
}

export const APPROVALS: PlanApprovals = {
  choices: ["plan"],
  folders: [],
  prepare: (project) => Promise.resolve({ items: planItems(project) }),
};
