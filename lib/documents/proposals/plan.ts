import type { Disk } from "../../model/machine.ts";
import { jsonObject } from "../../model/record.ts";
import { PLAN_APPROVED } from "./location.ts";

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
