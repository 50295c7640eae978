import { done, failed, running } from "../core/progress.ts";
import { emit } from "../core/files.ts";
import { printable, verbatim } from "../core/text.ts";
import type { CheckKind } from "../project/checks_config.ts";
import type { Invocation } from "../project/command.ts";
import type { Config } from "../project/config.ts";
import type { EvidenceRow } from "./evidence.ts";
import * as say from "./messages.ts";
import type { CheckOutcome, RunnableCheck } from "./run.ts";

export interface CheckResult {
  readonly kind: CheckKind;
  readonly result: EvidenceRow["result"] | "skipped";
  readonly summary: string;
}

type Run = (kind: CheckKind, check: RunnableCheck, show: (chunk: Uint8Array) => void) => Promise<CheckOutcome>;

/** Runs those of `kinds` that are configured, in turn, with live output. Only an interruption stops it early. */
export async function runChecks(
  invocation: Invocation,
  checks: Config["checks"],
  kinds: readonly CheckKind[],
  run: Run,
): Promise<{ ok: boolean; checks: CheckResult[] }> {
  const { language } = invocation;
  const stream = invocation.flag("json") ? Deno.stderr : Deno.stdout;
  const results: CheckResult[] = [];
  for (const kind of kinds) {
    const check = checks[kind];
    if (!check) continue;
    if ("skip" in check) {
      invocation.say(done(kind, say.skipped(check.skip)));
      results.push({ kind, result: "skipped", summary: check.skip });
      continue;
    }
    invocation.say(running(kind, verbatim(printable(check.run))));
    const { result, summary, advice, interrupted } = await run(kind, check, (chunk) => emit(stream, chunk));
    const line = result === "pass" ? done(kind, summary) : failed(kind, summary, advice);
    invocation.say(invocation.paint(result === "pass" ? "green" : "red", line[language]));
    results.push({ kind, result, summary: summary[language] });
    if (interrupted) break;
  }
  return { ok: results.every(({ result }) => result === "pass" || result === "skipped"), checks: results };
}
