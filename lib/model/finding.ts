import type { Text } from "./text.ts";

/** Something that `doctor` found. An error means that a gate is off or cannot open. */
export interface Finding {
  readonly severity: "error" | "warning";
  /** Stable, and listed in the docs. */
  readonly code: string;
  readonly message: Text;
  readonly fix: Text;
}

export type Advice = Pick<Finding, "message" | "fix">;

export function finding(code: string, advice: Advice, severity: Finding["severity"] = "error"): Finding {
  return { severity, code, ...advice };
}
