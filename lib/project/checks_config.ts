/** The checks that bear on a commit. Readiness belongs to a release. */
export const COMMIT_CHECKS = ["tests", "static_analysis", "semantic_review"] as const;

/** The kinds that `checks` can give a command. */
export const CHECK_KINDS = [...COMMIT_CHECKS, "release_readiness"] as const;

export type CheckKind = typeof CHECK_KINDS[number];

export type Check =
  /** `passed` is a pattern whose first group counts the passed tests; `timeout` is in seconds. */
  | { readonly run: string; readonly passed?: string; readonly timeout?: number }
  | { readonly skip: string };
