import type { Problem } from "../../model/problem.ts";

/** Something wrong in one document. Errors and warnings both keep a stage from being accepted. */
export interface Issue extends Problem {
  readonly level: "error" | "warning";
  readonly line: number;
}

export function errorAt(line: number, problem: Problem): Issue {
  return { level: "error", line, ...problem };
}

export function warningAt(line: number, problem: Problem): Issue {
  return { level: "warning", line, ...problem };
}
