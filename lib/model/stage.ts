export const STAGE_IDS = [
  "01-requirements",
  "02-architecture",
  "03-solution",
  "04-testcases",
  "05-hld",
  "06-lld",
  "07-standards",
  "08-review",
  "09-docs",
  "10-release",
] as const;
export type StageId = typeof STAGE_IDS[number];

export const STAGE_STATUSES = [
  "pending",
  "in_progress",
  "pending_acceptance",
  "accepted",
  "inherited",
  "skipped",
  "invalidated",
] as const;
export type StageStatus = typeof STAGE_STATUSES[number];

/** How many stages, from 01, each gate needs. */
export const STAGES_NEEDED = { code_write: 7, git_commit: 9, release: 10 } as const;

export interface StageState {
  readonly id: StageId;
  /** Relative to the project root. */
  readonly path: string;
  /** After fingerprints and the ledger have had their say. */
  readonly status: StageStatus;
  /** Why a stored approval does not count: the text changed, an earlier stage did, or the ledger never saw it. */
  readonly lapse?: "content" | "upstream" | "unvouched";
}

export function isSatisfied(status: StageStatus): boolean {
  return status === "accepted" || status === "inherited" || status === "skipped";
}
