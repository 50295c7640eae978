import { foldPath } from "../../core/paths.ts";

export const PROJECT_FILE = "logos/logos-project.yaml";
export const GUARD_FILE = "logos/.openlogos-guard";
export const CHANGES = "logos/changes";
export const ARCHIVE = `${CHANGES}/archive`;
export const RESOURCES = "logos/resources";

/** The marker that ends a proposal's plan stage. Any content counts, but `require_plan` holds ours to its text. */
export const PLAN_APPROVED = "PLAN_APPROVED";

/**
 * Whether `slug` can only name one proposal's folder. This is wider than what `change new` accepts, because OpenLogos
 * creates proposals under any name. Windows drops a trailing dot or space, and reads a colon as a stream.
 */
export function isFolderSlug(slug: string): boolean {
  return /^[^/\\:\p{Cc}]{1,255}$/u.test(slug) && !/[. ]$/.test(slug) && slug.toLowerCase() !== "archive";
}

/** Root-relative, like every path in this file. */
export function proposalPath(slug: string): string {
  return `${CHANGES}/${slug}`;
}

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
