import type { Text } from "../../model/text.ts";

/** Something wrong in one document. Errors and warnings both keep a stage from being accepted. */
export interface Issue {
  readonly level: "error" | "warning";
  readonly line: number;
  readonly message: Text;
  readonly fix: Text;
}

export type Problem = Pick<Issue, "message" | "fix">;

export function errorAt(line: number, problem: Problem): Issue {
  return { level: "error", line, ...problem };
}

export function warningAt(line: number, problem: Problem): Issue {
  return { level: "warning", line, ...problem };
}
