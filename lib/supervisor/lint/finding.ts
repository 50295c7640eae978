import type { Problem } from "../../model/problem.ts";

export interface Finding extends Problem {
  /** Relative to the project root. */
  readonly file: string;
  readonly line: number;
  readonly rule: "triggers" | "tests" | "version" | "template" | "impact" | "ignore" | "mode-path" | "hook-types";
}
