import { readText } from "../../state/files.ts";
import { DISK } from "../../state/machine.ts";
import { readGuard } from "./guard.ts";
import { PLAN_APPROVED, PROJECT_FILE, proposalPath } from "./location.ts";
import { parseProjectFile } from "./modules.ts";

export interface ProposalState {
  readonly launched: boolean;
  /** A guard file that names no usable slug still makes a proposal active, one with no plan stage to approve. */
  readonly active: { readonly slug: string | undefined; readonly planApproved: boolean } | undefined;
}

/** The ids of the launched modules. A `Fault` when the text is broken. */
export function launchedModules(projectYaml: string): string[] {
  return parseProjectFile(projectYaml).modules.filter((module) => module.launched).map((module) => module.id);
}

/** One launched module gates the whole project. */
export function isLaunched(projectYaml: string): boolean {
  return launchedModules(projectYaml).length > 0;
}

/** All that the gate needs. A project file that cannot be read is a `Fault`; only a missing one counts as initial. */
export function readProposalState(root: string): ProposalState {
  const launched = isLaunched(readText(`${root}/${PROJECT_FILE}`) ?? "");
  const guard = readGuard(DISK, root);
  if (!guard) return { launched, active: undefined };
  const { slug } = guard;
  const planApproved = slug !== undefined && DISK.kind(`${root}/${proposalPath(slug)}/${PLAN_APPROVED}`) !== "missing";
  return { launched, active: { slug, planApproved } };
}
