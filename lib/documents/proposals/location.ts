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
