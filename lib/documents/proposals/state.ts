import { readText } from "../../state/files.ts";
import { DISK } from "../../state/machine.ts";
import { readGuard } from "./guard.ts";
import { PLAN_APPROVED, PROJECT_FILE, proposalPath } from "./location.ts";
import { parseProjectFile } from "./modules.ts";
import { approvedProposal, proposalText } from "./plan.ts";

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

function planState(folder: string): PlanState {
  if (DISK.kind(`${folder}/${PLAN_APPROVED}`) === "missing") return "waiting";
  const approved = approvedProposal(DISK, folder);
  return approved === undefined || approved === proposalText(DISK, folder) ? "approved" : "changed";
}

/** All that the gate needs. A project file that cannot be read is a `Fault`; only a missing one counts as initial. */
export function readProposalState(root: string): ProposalState {
  const launched = isLaunched(readText(`${root}/${PROJECT_FILE}`) ?? "");
  const guard = readGuard(DISK, root);
  if (!guard) return { launched, active: undefined };
  const { slug } = guard;
  return {
    launched,
    active: { slug, plan: slug === undefined ? "waiting" : planState(`${root}/${proposalPath(slug)}`) },
  };
}
