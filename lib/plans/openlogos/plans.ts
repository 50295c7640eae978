import { type Finding, finding } from "../../core/fault.ts";
import { commandLine } from "../../core/words.ts";
import type { Project } from "../../project/project.ts";
import { GUARD_FILE, proposalPath } from "./location.ts";
import * as say from "./messages.ts";
import { readGuard, readProposalState } from "./state.ts";
import { deriveStep } from "./step.ts";

/** The guard file counts by existing, so a damaged or stale one shows only as a gate that never closes. */
export function guardFindings({ workflow, machine: { disk }, root }: Project): Finding[] {
  const guard = workflow === "proposals" ? readGuard(disk, root) : undefined;
  if (!guard || (guard.slug !== undefined && disk.kind(`${root}/${proposalPath(guard.slug)}`) !== "missing")) return [];
  const advice = say.guardInvalid(GUARD_FILE, guard.parsable, commandLine(["rm", `${root}/${GUARD_FILE}`]));
  return [finding("guard_invalid", advice, "warning")];
}

export function activeProposal({ workflow, root, machine }: Project): { slug: string; step: string } | undefined {
  const slug = workflow === "proposals" ? readProposalState(root).active?.slug : undefined;
  return slug === undefined ? undefined : { slug, step: deriveStep(machine.disk, root, slug) };
}
