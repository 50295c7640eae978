import { PLAN_APPROVED, proposalPath } from "../../documents/proposals/location.ts";
import { approvedProposal, markerText, proposalText } from "../../documents/proposals/plan.ts";
import { readProposalState } from "../../documents/proposals/state.ts";
import { WAIVERS_PATH } from "../../documents/stages/location.ts";
import { withWaiver } from "../../documents/stages/waivers.ts";
import { headCommit } from "../../git/queries.ts";
import { sha256 } from "../../model/digest.ts";
import { Fault } from "../../model/fault.ts";
import * as say from "../../model/messages/approvals.ts";
import type { Project } from "../../model/project.ts";
import type { Task } from "../../model/task.ts";
import { scopeStore, WAIVER } from "../../state/approvals.ts";
import { readText, replaceFile } from "../../state/files.ts";
import { findRefusal, grantRefusal } from "../../state/refusals.ts";
import { updateStore } from "../../state/store.ts";
import { planStands } from "../../workflows/proposals.ts";
import { compared, difference, type Item } from "./item.ts";
import { filesText, scopeText, specPath } from "./scope_text.ts";
import { scopeApproved } from "./standing.ts";

export async function scopeItems(project: Project, task: Task): Promise<Item[]> {
  if (task.type !== "important_change" || await scopeApproved(project, task)) return [];
  const spec = task.specRef ?? "";
  if (!/^https?:\/\//.test(spec) && !specPath(project, task)) {
    throw new Fault("governance_spec_required", say.noSpec(task.id), say.bindSpec(task.id), 2);
  }
  const scope = scopeText(project, task);
  const { text, isDiff, extent, remember } = await compared(project, `scope/${task.id}`, scope);
  const digest = await sha256(scope);
  const record = async (): Promise<void> => {
    await updateStore(project, scopeStore(task.id), () => ({ digest }));
    await remember();
  };
  return [{ name: "scope", summary: say.scope(spec, extent), text, isDiff, bound: digest, record }];
}

export function planItems(project: Project): Item[] {
  const { root, config, machine: { disk } } = project;
  const { active } = readProposalState(root);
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

export async function waiverItem(project: Project, reason: string): Promise<Item> {
  const head = await headCommit(project.root);
  const path = `${project.root}/${WAIVERS_PATH}`;
  const record = async (): Promise<void> => {
    // The committed record comes first: a waiver must never be in force without it.
    replaceFile(path, withWaiver(readText(path), project.language, { at: new Date().toISOString(), head, reason }));
    await updateStore(project, WAIVER, () => ({ reason, head }));
  };
  return { name: "waiver", summary: say.waiver(reason), bound: [head, reason], record };
}

export async function refusalItem(project: Project, id: string): Promise<Item> {
  const refusal = await findRefusal(project, id);
  if (!refusal) throw new Fault("unknown_refusal", say.unknownRefusal(id), say.seeLog);
  const summary = say.refusal(refusal.subject, refusal.code, refusal.at);
  return { name: id, summary, bound: refusal.digest, record: () => grantRefusal(project, id) };
}
