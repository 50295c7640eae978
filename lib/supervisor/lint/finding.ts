import type { Complaint } from "../../model/messages/lint.ts";

export interface Finding extends Complaint {
  /** Relative to the project root. */
  readonly file: string;
  readonly line: number;
  readonly rule: "triggers" | "tests" | "version" | "template" | "impact" | "ignore" | "mode-path" | "hook-types";
}
