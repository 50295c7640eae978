import type { Disk } from "../../core/disk.ts";
import { jsonObject } from "../../core/json.ts";
import type { Project } from "../../project/project.ts";
import type { Level } from "../source.ts";
import { GUARD_FILE, isFolderSlug, PLAN_APPROVED, PROJECT_FILE, proposalPath } from "./location.ts";
import { parseProjectFile } from "./modules.ts";

/** The file whose existence makes a proposal active. */
export interface Guard {
  readonly parsable: boolean;
  /** Nothing when the file names no proposal, or names a path instead of one. */
  readonly slug: string | undefined;
  readonly module: string | undefined;
}

export function readGuard(disk: Disk, root: string): Guard | undefined {
  const path = `${root}/${GUARD_FILE}`;
  if (disk.kind(path) === "missing") return undefined;
  const fields = jsonObject(disk.readText(path));
  const { activeChange, module } = fields ?? {};
  return {
    parsable: fields !== undefined,
    slug: typeof activeChange === "string" && isFolderSlug(activeChange) ? activeChange : undefined,
    module: typeof module === "string" ? module : undefined,
  };
}

export function guardText(slug: string, module: string, now: Date): string {
  return `${JSON.stringify({ activeChange: slug, module, createdAt: now.toISOString() }, null, 2)}\n`;
}

/** The text of the `proposal.md` in an absolute folder, without what an editor or a checkout may add. */
export function proposalText(disk: Disk, folder: string): string {
  return (disk.readText(`${folder}/proposal.md`) ?? "").replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** A marker that is bound to a proposal. It holds the text and not a digest, so that any clone can show the diff. */
export function markerText(proposal: string): string {
  return `${JSON.stringify({ approved_proposal: proposal }, null, 2)}\n`;
}

/** The text that the marker in an absolute folder is bound to. Nothing for any other marker, or none. */
export function approvedProposal(disk: Disk, folder: string): string | undefined {
  const text = jsonObject(disk.readText(`${folder}/${PLAN_APPROVED}`))?.approved_proposal;
  return typeof text === "string" ? text : undefined;
}

/** `changed`: a person approved another text than `proposal.md` now has. */
export type PlanState = "waiting" | "approved" | "changed";

export interface ProposalState {
  readonly launched: boolean;
  /** A guard file that names no usable slug still makes a proposal active, one with no plan stage to approve. */
  readonly active: { readonly slug: string | undefined; readonly plan: PlanState } | undefined;
}

/** The ids of the launched modules. A `Fault` when the text is broken. */
export function launchedModules(projectYaml: string): string[] {
  return parseProjectFile(projectYaml).modules.filter((module) => module.launched).map((module) => module.id);
}

/** One launched module gates the whole project. */
export function isLaunched(projectYaml: string): boolean {
  return launchedModules(projectYaml).length > 0;
}

export function planState(disk: Disk, folder: string): PlanState {
  if (disk.kind(`${folder}/${PLAN_APPROVED}`) === "missing") return "waiting";
  const approved = approvedProposal(disk, folder);
  return approved === undefined || approved === proposalText(disk, folder) ? "approved" : "changed";
}

/** All that the gate needs. A project file that cannot be read is a `Fault`; only a missing one counts as initial. */
export function readProposalState(disk: Disk, root: string): ProposalState {
  const launched = isLaunched(disk.exactText(`${root}/${PROJECT_FILE}`) ?? "");
  const guard = readGuard(disk, root);
  if (!guard) return { launched, active: undefined };
  const { slug } = guard;
  return {
    launched,
    active: { slug, plan: slug === undefined ? "waiting" : planState(disk, `${root}/${proposalPath(slug)}`) },
  };
}

/** Only `require_plan` lets an approval lapse. */
export function planStands({ config }: Project, plan: PlanState): boolean {
  return plan === "approved" || (plan === "changed" && !config.requirePlan);
}

export function reaches(plan: PlanState, level: Level): boolean {
  return level === "active" || plan === "approved";
}
