import { emit, removeFile, writeAll, writing } from "../core/files.ts";
import { done, failed, running } from "../core/progress.ts";
import { printable, verbatim } from "../core/text.ts";
import { type Check, type CheckKind, kindOf, type NamedCheck } from "../project/checks_config.ts";
import type { Invocation } from "../project/command.ts";
import type { EvidenceRow } from "./evidence.ts";
import * as say from "./messages.ts";
import { type CheckOutcome, failure, type Turn } from "./run.ts";

export interface CheckResult {
  readonly name: string;
  readonly kind: CheckKind;
  readonly result: EvidenceRow["result"] | "skipped";
  readonly summary: string;
  /** How many tests passed, for a run that counted them. */
  readonly passed?: number;
  /** It was not run, because its last pass still holds. */
  readonly fresh?: true;
}

export interface CheckReport {
  readonly ok: boolean;
  readonly checks: readonly CheckResult[];
}

export interface Job {
  readonly name: string;
  readonly check: NamedCheck;
  /** The names of the jobs that must pass first. Any that is not among the jobs has nothing to do. */
  readonly after: readonly string[];
  run(turn: Turn): Promise<CheckOutcome>;
}

const HEARTBEAT_SECONDS = 30;

export function reportOf(checks: readonly CheckResult[]): CheckReport {
  return { ok: checks.every(({ result }) => result === "pass" || result === "skipped"), checks };
}

/** Prints how a check ended. */
export function announce(
  { say: print, paint, language }: Invocation,
  { name, kind }: Pick<CheckResult, "name" | "kind">,
  { result, summary, advice, passed }: CheckOutcome,
): CheckResult {
  const line = result === "pass" ? done(name, summary) : failed(name, summary, advice);
  print(paint(result === "pass" ? "green" : "red", line[language]));
  return { name, kind, result, summary: summary[language], passed };
}

/** Prints those of `checks` that the project goes without. */
export function announceSkipped(
  invocation: Invocation,
  checks: readonly (readonly [string, Check])[],
  prefix = "",
): CheckResult[] {
  return checks.flatMap(([name, check]): CheckResult[] => {
    if (!("skip" in check)) return [];
    invocation.say(done(prefix + name, say.skipped(check.skip)));
    return [{ name: prefix + name, kind: kindOf(name, check), result: "skipped", summary: check.skip }];
  });
}

/** Keeps a job's output in a nameless file until it ends, and then shows it in one piece. */
async function spooled(job: Job, turn: Turn): Promise<CheckOutcome> {
  const path = writing("TMPDIR", () => Deno.makeTempFileSync({ prefix: "gatepost-" }));
  const file = Deno.openSync(path, { read: true, write: true });
  removeFile(path);
  try {
    return await job.run({ ...turn, show: (chunk) => writeAll(file, chunk) });
  } finally {
    file.seekSync(0, Deno.SeekMode.Start);
    const buffer = new Uint8Array(2 ** 16);
    for (let size; (size = file.readSync(buffer));) turn.show(buffer.subarray(0, size));
    file.close();
  }
}

/** Runs jobs side by side, `most` at a time. One that runs alone shows its output as it comes. */
export async function runJobs(
  invocation: Invocation,
  jobs: readonly Job[],
  interrupted: AbortSignal,
  most = navigator.hardwareConcurrency,
): Promise<CheckResult[]> {
  const stream = invocation.flag("json") ? Deno.stderr : Deno.stdout;
  const turn: Turn = { show: (chunk) => emit(stream, chunk), interrupted, release(): void {} };
  // Tests mostly take longest, and a long check that starts last leaves the other cores idle.
  const isEarly = ({ check }: Job): number => Number(most > 1 && check.kind === "tests");
  const waiting = new Map(jobs.toSorted((a, b) => isEarly(b) - isEarly(a)).map((job) => [job.name, job]));
  const underWay = new Set<string>();
  const busy = new Set<string>();
  let wake = (): void => {};
  const leave = (name: string, ...sets: Set<string>[]): void => {
    for (const set of sets) set.delete(name);
    wake();
  };
  const results = new Map<string, CheckResult>();
  const errors: unknown[] = [];
  let quiet = false;

  async function finish(job: Job, alone: boolean): Promise<void> {
    const { name, check } = job;
    const unmet = job.after.filter((other) => (results.get(other)?.result ?? "pass") !== "pass");
    let outcome = interrupted.aborted
      ? failure(say.interrupted, say.runAgain(name))
      : unmet.length > 0 && failure(say.notRun(unmet), say.mendAndRun(name));
    if (!outcome) {
      invocation.say(running(name, verbatim(printable(check.run))));
      quiet = !alone;
      outcome = await (alone ? job.run(turn) : spooled(job, { ...turn, release: () => leave(name, busy) }));
    }
    results.set(name, announce(invocation, { name, kind: check.kind }, outcome));
  }

  const started = Date.now();
  const heartbeat = setInterval(() => {
    const seconds = Math.round((Date.now() - started) / 1000);
    if (quiet) invocation.say(say.stillRunning([...underWay], seconds));
  }, HEARTBEAT_SECONDS * 1000);
  do {
    const ready = [...waiting.values()].filter(({ after }) =>
      !after.some((name) => waiting.has(name) || underWay.has(name))
    );
    for (const job of errors.length > 0 ? [] : ready.slice(0, most - busy.size)) {
      const alone = most === 1 || underWay.size + ready.length === 1;
      waiting.delete(job.name);
      for (const set of [underWay, busy]) set.add(job.name);
      finish(job, alone).catch((error) => errors.push(error)).finally(() => leave(job.name, underWay, busy));
    }
  } while (underWay.size > 0 && await new Promise((resolve) => wake = () => resolve(true)));
  clearInterval(heartbeat);
  if (errors.length > 0) throw errors[0];
  return jobs.flatMap(({ name }) => results.get(name) ?? []);
}
