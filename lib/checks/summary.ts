import { jsonValue, valueAt } from "../core/json.ts";
import type { Text } from "../core/text.ts";
import type { EvidenceRow } from "./evidence.ts";
import * as say from "./messages.ts";

export interface TestCount {
  readonly passed: number;
  readonly failed: number;
}

/** Adds up the groups of a pattern over all the lines that it matches. */
type Sum = (pattern: RegExp) => number;

interface Runner {
  /** The programs whose runs are read in this format alone. Any other program may print any of the formats. */
  readonly programs: readonly string[];
  /** A line of the summary that shows that this runner wrote it. */
  readonly mark: RegExp;
  /** `lines` keep their indentation, which `sum` does not see. */
  count(sum: Sum, lines: readonly string[]): TestCount;
}

/** No runner's summary is this long, and the cut keeps every pattern's cost in proportion to the output. */
const MAX_LINE = 400;

/** Tells the names that others extend as `parent/child` or `parent > child`. A parent passes when its children skip. */
export function parentsAmong(names: readonly string[]): (name: string) => boolean {
  const parents = new Set(
    names.flatMap((name) => Array.from(name.matchAll(/\/| > /g), ({ index }) => name.slice(0, index))),
  );
  return (name) => parents.has(name);
}

/** node:test reports a file that declares no test as one passing test, under the path by which it found the file. */
export function isNodeTestFile(name: string): boolean {
  return /\.[cm]?[jt]s$/.test(name) &&
    /^(?:[/\\]|\w:[/\\]|(?:\S*[/\\])?(?:test(?:[-/\\]\S*)?|\S*[._-](?:test|spec))\.\w+$)/.test(name);
}

/** The passed leaves of a listing in which a parent follows its indented children; nothing without a listing. */
function passedLeaves(
  lines: readonly string[],
  result: RegExp,
  passes: (match: RegExpExecArray) => boolean,
): number | undefined {
  let [leaves, lastDepth] = [0, -1];
  for (const line of lines) {
    const match = result.exec(line.trimStart());
    if (!match) continue;
    const depth = line.length - line.trimStart().length;
    if (lastDepth <= depth && passes(match)) leaves++;
    lastDepth = depth;
  }
  return lastDepth < 0 ? undefined : leaves;
}

function pytestCount(sum: Sum, end: string): TestCount {
  const tally = (word: string): number =>
    sum(new RegExp(`^(?:=+ )?(?:\\d+ [a-z ]+, )*(\\d+) (?:${word})(?:, \\d+ [a-z ]+)*${end}(?: =+)?$`));
  return { passed: tally("passed"), failed: tally("failed|errors?") };
}

const PYTEST_TIME = String.raw` in [\d.]+(?:s| seconds)(?: \([\d:]+\))?`;

const RUNNERS: Readonly<Record<string, Runner>> = {
  pytest: {
    programs: ["pytest", "py.test"],
    mark: new RegExp(
      String
        .raw`^(?:=+ )?(?:no tests ran|\d+ (?:x?passed|x?failed|skipped|deselected|warnings?|errors?)(?:, \d+ [a-z ]+)*)${PYTEST_TIME}(?: =+)?$`,
    ),
    count: (sum) => pytestCount(sum, PYTEST_TIME),
  },
  unittest: {
    programs: ["unittest"],
    mark: /^Ran \d+ tests? in /,
    count: (sum, lines) => {
      const ran = sum(/^Ran (\d+) tests? in /) - sum(/^OK \(.*expected failures=(\d+)/);
      // A skipped class or subtest is among the skips but not among the tests, so the marks of progress count too.
      const dots = lines.filter((line) => /^[.sx]+$/.test(line)).join("").replace(/[sx]/g, "").length;
      const passed = Math.max(ran - sum(/^OK \(.*skipped=(\d+)/), Math.min(ran, dots + sum(/(?:^| \.\.\. )ok$/)));
      return {
        passed: sum(/^OK(?: \(.*\))?$/) && passed,
        failed: sum(/^FAILED \((?:.*, )?(?:failures|errors|unexpected successes)=(\d+)/),
      };
    },
  },
  "jest and vitest": {
    programs: ["jest", "vitest"],
    mark: /^Tests(?:: | ) *(?:\d+ (?:passed|failed|skipped|todo|total|expected fail)|no tests)/,
    count: (sum) => ({
      passed: sum(/^Tests(?::| ) .*?\b(\d+) passed/),
      failed: sum(/^Tests(?::| ) .*?\b(\d+) failed/) ||
        sum(/^Test (?:Suites:|Files) +(\d+) failed|^Errors {2}(\d+) error/),
    }),
  },
  mocha: {
    programs: ["mocha"],
    mark: /^\d+ passing(?: \(\w+\))?$/,
    count: (sum) => ({
      passed: sum(/^(\d+) passing(?: \(\w+\))?$/),
      failed: sum(/^\d+ passing.*\n(?:\d+ pending\n)?(\d+) failing$/),
    }),
  },
  "node:test": {
    programs: [],
    mark: /^[#ℹ] pass \d+$/,
    count: (sum, lines) => {
      const leaves = passedLeaves(
        lines,
        /^(ok \d+ -|not ok \d+ -|[✔✖﹣⚠▶](?=.* \([\d.]+ms\))) (.*?)(?: \([\d.]+ms\))?( # .*)?$/,
        ([, sign = "", name = "", directive]) => /^(?:ok|✔)/.test(sign) && !directive && !isNodeTestFile(name),
      );
      return {
        passed: Math.min(sum(/^[#ℹ] pass (\d+)$/), leaves ?? Infinity),
        failed: sum(/^[#ℹ] (?:fail|cancelled) (\d+)$/),
      };
    },
  },
  deno: {
    programs: [],
    mark: /^(?:ok|FAILED) \| \d+ passed/,
    count: (sum, lines) => ({
      passed: passedLeaves(lines, / \.\.\. (ok|ignored|FAILED) \(/, ([, result]) => result === "ok") === 0
        ? 0
        : sum(/^(?:ok|FAILED) \| (\d+) passed/),
      failed: sum(/^FAILED \| .*?\b(\d+) failed/),
    }),
  },
  bun: {
    programs: [],
    mark: /^Ran \d+ tests? across /,
    count: (sum) => {
      const tally = (word: string): number =>
        sum(new RegExp(`^(\\d+) (?:${word})(?=(?:\\n.*){0,6}\\nRan \\d+ tests? across )`));
      return { passed: tally("pass"), failed: tally("fail|errors?") };
    },
  },
  go: {
    programs: ["go"],
    mark: /^(?:ok|FAIL) *\t\S+\s+(?:[\d.]+s|\(cached\)|\[\w+ failed\])|^--- (?:PASS|FAIL|SKIP): /,
    count: (sum, lines) => {
      // Without -v, Go says "ok" also of a package in which nothing passed, so that line does not count.
      const results = lines.map((line) => /^ *--- (PASS|FAIL|SKIP): (\S+)/.exec(line)).filter((match) =>
        match !== null
      );
      const isParent = parentsAmong(results.map((match) => match?.[2] ?? ""));
      return {
        passed: results.filter((match) => match?.[1] === "PASS" && !isParent(match[2] ?? "")).length,
        failed: sum(/^--- FAIL: /) || sum(/^FAIL\t\S+[ \t]+(?:[\d.]+s|\[\w+ failed\])$/),
      };
    },
  },
  "cargo and nextest": {
    programs: [],
    mark: /^test result: (?:ok|FAILED)\. \d+ passed; |^Summary \[.*\] [\d/]+ tests? run: /,
    count: (sum) => ({
      // nextest repeats the summary of each test that it shows, and is often followed by Cargo's run of the doc tests.
      passed: sum(/^Summary \[.*\] [\d/]+ tests? run: (\d+) passed/) ||
        sum(/^test result: (?:ok|FAILED)\. (\d+) passed; \d+ failed/),
      failed: sum(/^Summary \[.* run: .*?, (\d+) (?:failed|exec failed|timed out)/) ||
        (sum(/^Summary \[.*\d flaky/) ? 0 : sum(/^test result: (?:ok|FAILED)\. \d+ passed; (\d+) failed/)),
    }),
  },
  ctest: {
    programs: ["ctest"],
    mark: /^\d+% tests passed/,
    count: (sum) => {
      const failed = sum(/^\d+% tests passed, (\d+) tests? failed out of/);
      const counted = sum(/^\d+% tests passed(?:, \d+ tests? failed)? out of (\d+)$/);
      return { passed: counted - failed - sum(/^\d+ - .* \(Skipped\)/), failed };
    },
  },
  rspec: {
    programs: ["rspec"],
    mark: /^\d+ examples?, \d+ failures?/,
    count: (sum) => {
      const failed = sum(/^\d+ examples?, (\d+) failures?/);
      return {
        passed: sum(/^(\d+) examples?, \d+ failures?/) - failed - sum(/^\d+ examples?, \d+ failures?, (\d+) pending/),
        failed: failed + sum(/^\d+ examples?, .*?\b(\d+) errors? occurred/),
      };
    },
  },
  phpunit: {
    programs: ["phpunit"],
    mark: /^OK \(\d+ tests?, |^Tests: \d+, Assertions: /,
    count: (sum) => {
      const tally = (label: string): number => sum(new RegExp(`^Tests: \\d+, Assertions: .*, ${label}: (\\d+)`));
      const failed = tally("Failures") + tally("Errors");
      const run = sum(/^OK \((\d+) tests?, |^Tests: (\d+), Assertions: /);
      return { passed: run - failed - tally("Skipped") - tally("Incomplete"), failed };
    },
  },
  dotnet: {
    programs: ["dotnet"],
    mark: /^\w+! +- Failed: +\d+, Passed: |^Test summary: total: /,
    count: (sum) => ({
      passed: sum(/^\w+! +- Failed: +\d+, Passed: +(\d+)|^Test summary: total: \d+, failed: \d+, succeeded: (\d+)/),
      failed: sum(/^\w+! +- Failed: +(\d+), Passed: |^Test summary: total: \d+, failed: (\d+)/),
    }),
  },
  maven: {
    programs: ["mvn", "mvnw"],
    mark: /^(?:\[\w+\] )?Tests run: \d+, Failures: |^\[\w+\] BUILD FAILURE$/,
    count: (sum) => {
      // Each class has a line with its time, and each module one without that adds them up.
      const tally = (fields: string): number =>
        sum(new RegExp(`^(?:\\[\\w+\\] )?Tests run: ${fields}(?:, Flakes: \\d+)?$`)) ||
        sum(new RegExp(`^(?:\\[\\w+\\] )?Tests run: ${fields}, Time elapsed(?!.*<<<)`));
      const failed = tally("\\d+, Failures: (\\d+), Errors: (\\d+), Skipped: \\d+") ||
        sum(/^\[ERROR\] BUILD FAILURE$|^\[INFO\] BUILD FAILURE$/);
      const run = tally("(\\d+), Failures: \\d+, Errors: \\d+, Skipped: \\d+");
      return { passed: run - failed - tally("\\d+, Failures: \\d+, Errors: \\d+, Skipped: (\\d+)"), failed };
    },
  },
  gradle: {
    programs: ["gradle", "gradlew"],
    mark: /^\d+ tests? completed, \d+ failed|^<testsuite /,
    count: (sum) => {
      // Gradle prints no count when all is well, so its check prints the first lines of its reports.
      const tally = (name: string): number => sum(new RegExp(`^<testsuite .*?\\b${name}="(\\d+)"`));
      const failed = sum(/^\d+ tests? completed, (\d+) failed/) || tally("failures") + tally("errors");
      const skipped = sum(/^\d+ tests? completed, \d+ failed, (\d+) skipped/) || tally("skipped");
      return { passed: (sum(/^(\d+) tests? completed, \d+ failed/) || tally("tests")) - failed - skipped, failed };
    },
  },
};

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
