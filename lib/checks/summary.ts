import type { Text } from "../core/text.ts";
import type { EvidenceRow } from "./evidence.ts";
import * as say from "./messages.ts";

export interface TestCount {
  readonly passed: number;
  readonly failed: number;
}

interface Runner {
  /** The programs whose runs are read in this format alone. Any other program may print any of the formats. */
  readonly programs: readonly string[];
  /** Patterns match single lines of the output, and their groups are added up. */
  count(sum: (pattern: RegExp) => number): TestCount;
}

/** No runner's summary is this long, and the cut keeps every pattern's cost in proportion to the output. */
const MAX_LINE = 400;

const RUNNERS: Readonly<Record<string, Runner>> = {
  pytest: {
    programs: ["pytest", "py.test"],
    count: (sum) => ({
      passed: sum(/^(?:=+ )?(?:\d+ [a-z ]+, )*(\d+) passed(?:, \d+ [a-z ]+)*(?: in \d.*)?(?: =+)?$/),
      failed: sum(/^(?:=+ )?(?:\d+ [a-z ]+, )*(\d+) (?:failed|errors?)(?:, \d+ [a-z ]+)*(?: in \d.*)?(?: =+)?$/),
    }),
  },
  unittest: {
    programs: ["unittest"],
    count: (sum) => ({
      passed: sum(/^OK(?: \(.*\))?$/) && sum(/^Ran (\d+) tests? in /) - sum(/^OK \(.*skipped=(\d+)/),
      failed: sum(/^FAILED \((?:skipped=\d+, )?(?:failures|errors|unexpected successes)=(\d+)/),
    }),
  },
  "jest and vitest": {
    programs: ["jest", "vitest"],
    count: (sum) => ({
      passed: sum(/^Tests(?::| ) .*?\b(\d+) passed/),
      failed: sum(/^Tests(?::| ) .*?\b(\d+) failed/) ||
        sum(/^Test (?:Suites:|Files) +(\d+) failed|^Errors {2}(\d+) error/),
    }),
  },
  mocha: {
    programs: ["mocha"],
    count: (sum) => ({ passed: sum(/^(\d+) passing(?: \(\w+\))?$/), failed: sum(/^(\d+) failing$/) }),
  },
  "node:test": {
    programs: [],
    count: (sum) => ({
      // A file that declares no test is reported as one passing test, under the file's name.
      passed: sum(/^[#ℹ] pass (\d+)$/) -
        sum(/^(?:ok \d+ - (?:[/\\].*|\w:.*|\S+)|✔ (?:\/.*|\S+))\.[cm]?[jt]s(?: \([\d.]+ms\))?$/),
      failed: sum(/^[#ℹ] (?:fail|cancelled) (\d+)$/),
    }),
  },
  deno: {
    programs: [],
    count: (sum) => ({
      passed: sum(/^(?:ok|FAILED) \| (\d+) passed/),
      failed: sum(/^FAILED \| .*?\b(\d+) failed/),
    }),
  },
  bun: { programs: [], count: (sum) => ({ passed: sum(/^(\d+) pass$/), failed: sum(/^(\d+) (?:fail|errors?)$/) }) },
  go: {
    programs: ["go"],
    count: (sum) => ({
      // Without -v, Go only names the packages that passed.
      passed: sum(/^=== RUN /)
        ? sum(/^--- PASS: /)
        : sum(/^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?:\s+coverage: (?!.*no tests to run).*)?$/),
      failed: sum(/^--- FAIL: /) || sum(/^FAIL\t\S+\s+(?:[\d.]+s|\[\w+ failed\])$/),
    }),
  },
  cargo: {
    programs: [],
    count: (sum) => ({
      passed: sum(/^test result: (?:ok|FAILED)\. (\d+) passed; \d+ failed/),
      failed: sum(/^test result: (?:ok|FAILED)\. \d+ passed; (\d+) failed/),
    }),
  },
  ctest: {
    programs: ["ctest"],
    count: (sum) => {
      const failed = sum(/^\d+% tests passed, (\d+) tests? failed out of/);
      const counted = sum(/^\d+% tests passed(?:, \d+ tests? failed)? out of (\d+)$/);
      return { passed: counted - failed - sum(/^\d+ - .* \(Skipped\)/), failed };
    },
  },
  rspec: {
    programs: ["rspec"],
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
    count: (sum) => {
      const tally = (label: string): number => sum(new RegExp(`^Tests: \\d+, Assertions: .*, ${label}: (\\d+)`));
      const failed = tally("Failures") + tally("Errors");
      const run = sum(/^OK \((\d+) tests?, |^Tests: (\d+), Assertions: /);
      return { passed: run - failed - tally("Skipped") - tally("Incomplete"), failed };
    },
  },
  dotnet: {
    programs: ["dotnet"],
    count: (sum) => ({
      passed: sum(/^\w+! +- Failed: +\d+, Passed: +(\d+)|^Test summary: total: \d+, failed: \d+, succeeded: (\d+)/),
      failed: sum(/^\w+! +- Failed: +(\d+), Passed: |^Test summary: total: \d+, failed: (\d+)/),
    }),
  },
  maven: {
    programs: ["mvn", "mvnw"],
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
    count: (sum) => {
      const failed = sum(/^\d+ tests? completed, (\d+) failed/);
      const skipped = sum(/^\d+ tests? completed, \d+ failed, (\d+) skipped/);
      return { passed: sum(/^(\d+) tests? completed, \d+ failed/) - failed - skipped, failed };
    },
  },
  // Gradle prints no count when all is well, so its check prints these lines from its reports.
  "junit xml": {
    programs: [],
    count: (sum) => {
      const tally = (name: string): number => sum(new RegExp(`^<testsuite .*?\\b${name}="(\\d+)"`));
      const failed = tally("failures") + tally("errors");
      return { passed: tally("tests") - failed - tally("skipped"), failed };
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

/** Adds up the summaries in a test run's output. `program` is what was run, where that is known. */
export function countTests(output: string, program = ""): TestCount {
  // The outputs with most lines repeat a few short ones.
  const repeats = new Map<string, number>();
  for (const whole of plainLines(output)) {
    const line = whole.trim().slice(0, MAX_LINE);
    repeats.set(line, (repeats.get(line) ?? 0) + 1);
  }
  const lines = [...repeats.keys()];
  const sum = (pattern: RegExp): number =>
    lines.reduce((total, line) => {
      const match = pattern.exec(line);
      return match ? total + worth(match) * (repeats.get(line) ?? 0) : total;
    }, 0);
  const own = Object.values(RUNNERS).filter(({ programs }) => programs.includes(program));
  const counts = (own.length > 0 ? own : Object.values(RUNNERS)).map((runner) => runner.count(sum));
  return {
    passed: counts.reduce((total, { passed }) => total + Math.max(0, passed), 0),
    failed: counts.reduce((total, { failed }) => total + failed, 0),
  };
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
}

/** What a test run that exited 0 shows. A pipe or a script may have hidden a failure, so the summary has a say. */
export function testOutcome(output: string, pattern: string | undefined, program?: string): Outcome {
  const { passed, failed } = pattern === undefined ? countTests(output, program) : countByPattern(output, pattern);
  if (failed > 0) return { result: "fail", summary: say.testsFailed(failed) };
  return passed > 0
    ? { result: "pass", summary: say.testsPassed(passed) }
    : { result: "warning", summary: say.noTests };
}
