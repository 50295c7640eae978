import { jsonValue, valueAt } from "../core/json.ts";
import type { Text } from "../core/text.ts";
import type { EvidenceRow } from "./evidence.ts";
import * as say from "./messages.ts";
import { pytestCount, RUNNERS, type Sum, type TestCount } from "./runners.ts";

/** No runner's summary is this long, and the cut keeps every pattern's cost in proportion to the output. */
const MAX_LINE = 400;

function plainLines(output: string): string[] {
  // deno-lint-ignore no-control-regex
  return output.replace(/\x1b\[[\d;?]{0,40}[A-Za-z]|\x1b\(B/g, "").split(/[\r\n]+/);
}

/** A match counts for the numbers in its groups, or for one when it has none. */
function worth([, ...groups]: readonly (string | undefined)[]): number {
  const given = groups.filter((group) => group !== undefined);
  return given.length === 0 ? 1 : given.reduce((total, group) => total + (Number(group) || 0), 0);
}

/** The line as its runner wrote it: out of `go test -json`'s events, and without the package that pnpm or Turborepo puts first. */
function unwrapped(line: string): string[] {
  const text = line.startsWith('{"') && line.includes('"Action":"output"') ? valueAt(jsonValue(line), "Output") : line;
  const own = String(text).slice(0, MAX_LINE).trimEnd().replace(/^[\w@./-]+[ :]test(?::[\w-]+)?:(?: |$)/, "");
  return own ? [own] : [];
}

export function totalOf(counts: readonly TestCount[]): TestCount {
  return {
    passed: counts.reduce((total, { passed }) => total + passed, 0),
    failed: counts.reduce((total, { failed }) => total + failed, 0),
  };
}

/**
 * Adds up one runner's summaries in a test run's output. Tests may print anything, but a summary comes after them, so
 * the runner is the one with the last. `program` is what was run, where that is known.
 */
export function countTests(output: string, program = ""): TestCount {
  const lines = plainLines(output).flatMap(unwrapped);
  const trimmed = lines.map((line) => line.trimStart());
  const text = trimmed.join("\n");
  const sum: Sum = (pattern) =>
    [...text.matchAll(new RegExp(pattern, "gm"))].reduce((total, match) => total + worth(match), 0);
  const own = Object.values(RUNNERS).filter(({ programs }) => programs.includes(program));
  const runners = own.length > 0 ? own : Object.values(RUNNERS);
  const last = trimmed.findLast((line) => runners.some(({ mark }) => mark.test(line))) ?? "";
  // A script of the project's own may say no more than "3 passed".
  const { passed, failed } = runners.find(({ mark }) => mark.test(last))?.count(sum, lines) ??
    pytestCount(sum, "(?: in \\d.*)?");
  return { passed: Math.max(0, passed), failed };
}

/** The passed tests by a project's own pattern, which then replaces every known format. */
export function countByPattern(output: string, pattern: string): TestCount {
  const matches = plainLines(output).join("\n").matchAll(new RegExp(pattern, "gm"));
  return { passed: [...matches].reduce((total, match) => total + worth(match.slice(0, 2)), 0), failed: 0 };
}

/** What a run or a receipt shows. The summary is ours: it never quotes a command or its output. */
export interface Outcome {
  readonly result: EvidenceRow["result"];
  readonly summary: Text;
  /** How many tests passed. */
  readonly passed?: number;
}

/** What a test run that exited 0 shows. A pipe or a script may have hidden a failure, so the summary has a say. */
export function testOutcome(output: string, pattern: string | undefined, program?: string): Outcome {
  return outcomeOf(pattern === undefined ? countTests(output, program) : countByPattern(output, pattern));
}

export function outcomeOf({ passed, failed }: TestCount): Outcome {
  if (failed > 0) return { result: "fail", summary: say.testsFailed(failed) };
  return passed > 0
    ? { result: "pass", summary: say.testsPassed(passed), passed }
    : { result: "warning", summary: say.noTests };
}
