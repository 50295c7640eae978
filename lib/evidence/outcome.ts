import type { EvidenceRow } from "../model/evidence.ts";
import * as say from "../model/messages/evidence.ts";
import type { Text } from "../model/text.ts";
import { countByPattern, countTests } from "./summary.ts";

/** What a run or a receipt shows. The summary is ours: it never quotes a command or its output. */
export interface Outcome {
  readonly result: EvidenceRow["result"];
  readonly summary: Text;
}

/** What a test run that exited 0 shows. A pipe or a script may have hidden a failure, so the summary has a say. */
export function testOutcome(output: string, pattern: string | undefined, program?: string): Outcome {
  const { passed, failed } = pattern === undefined ? countTests(output, program) : countByPattern(output, pattern);
  if (failed > 0) return { result: "fail", summary: say.testsFailed(failed) };
  return passed > 0
    ? { result: "pass", summary: say.testsPassed(passed) }
    : { result: "warning", summary: say.noTests };
}
