/** Where a change proposal stands. It is derived from the proposal's files, never stored. */
export type Step =
  | "writing"
  | "ready-to-delta"
  | "delta-writing"
  | "ready-to-merge"
  | "merge-generated"
  | "spec-complete-required"
  | "test-id-required"
  | "ready-to-implement"
  | "coding"
  | "ready-to-verify"
  | "verify-failed"
  | "verify-passed"
  | "ready-to-deploy"
  | "deploy-done"
  | "ready-to-smoke"
  | "smoke-failed"
  | "smoke-passed";
