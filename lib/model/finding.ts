import type { Problem } from "./problem.ts";

/** Something that `doctor` found. An error means that a gate is off or cannot open. */
export interface Finding extends Problem {
  readonly severity: "error" | "warning";
  /** Stable, and listed in the docs. */
  readonly code: string;
}

export function finding(code: string, problem: Problem, severity: Finding["severity"] = "error"): Finding {
  return { severity, code, ...problem };
}
