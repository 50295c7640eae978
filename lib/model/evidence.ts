/** The checks that bear on a commit. Readiness belongs to a release. */
export const COMMIT_CHECKS = ["tests", "static_analysis", "semantic_review"] as const;

/** The kinds that `checks` can give a command. */
export const CHECK_KINDS = [...COMMIT_CHECKS, "release_readiness"] as const;
export type CheckKind = typeof CHECK_KINDS[number];

export const EVIDENCE_KINDS = [...CHECK_KINDS, "user_acceptance", "spec_verified"] as const;
export type EvidenceKind = typeof EVIDENCE_KINDS[number];

export interface EvidenceRow {
  /** `<kind>-<12 hex>` */
  readonly id: string;
  readonly context: string;
  readonly kind: EvidenceKind;
  /** `gatepost:check`, `person`, or `hook:` and what was observed. */
  readonly producer: string;
  readonly result: "pass" | "fail" | "warning";
  readonly summary: string;
  readonly source: string;
  readonly fingerprint: string;
  /** ISO 8601 */
  readonly at: string;
}

/** Only `valid` opens a gate. */
export type EvidenceState =
  | { readonly state: "missing" }
  | { readonly state: "valid" | "failed" | "warning"; readonly row: EvidenceRow }
  | { readonly state: "stale"; readonly row: EvidenceRow; readonly changed: readonly string[] };

export type EvidenceReport =
  | { readonly readable: false; readonly cause: string }
  | {
    readonly readable: true;
    readonly fingerprint: string;
    readonly kinds: Readonly<Record<EvidenceKind, EvidenceState>>;
  };

/** What a commit would record. Paths are relative to the project root. */
export type CommitContent =
  | { readonly readable: false; readonly cause: string }
  | {
    readonly readable: true;
    /** Every path that it adds, changes or deletes. */
    readonly files: readonly string[];
    /** The fingerprinted ones whose committed content is not what the worktree holds, so was never checked. */
    readonly unchecked: readonly string[];
  };
