import { foldPath } from "../../model/paths.ts";
import { proposalPath } from "./location.ts";

const PROTOTYPES = "prd/2-product-design/2-page-design";

/** The only deltas that may be written before the plan is approved, as a root-relative glob. */
export function prototypeGlob(slug: string): string {
  return `${proposalPath(slug)}/deltas/${PROTOTYPES}/*.html`;
}

/** `delta` is relative to a proposal's `deltas` folder. */
export function isPrototype(delta: string): boolean {
  return delta.startsWith(`${PROTOTYPES}/`) && /^[^/]+\.html$/.test(delta.slice(PROTOTYPES.length + 1));
}

/**
 * Whether a write must wait for the plan of `slug` to be approved. A tree must when it lies in the deltas or holds
 * them, unless it is the whole project: that is a formatter or Git at work on the source, which is open. The folders
 * that lead to the prototypes may be made. Case is ignored, as it is on macOS and Windows.
 */
export function planStageRefuses(slug: string, path: string, reach: "file" | "tree"): boolean {
  const deltas = foldPath("darwin", `${proposalPath(slug)}/deltas/`);
  const target = foldPath("darwin", `${path}/`);
  if (reach === "tree") return target.startsWith(deltas) || deltas.startsWith(target);
  if (!target.startsWith(deltas)) return false;
  const delta = target.slice(deltas.length);
  return !`${PROTOTYPES}/`.startsWith(delta) && !isPrototype(delta.slice(0, -1));
}
