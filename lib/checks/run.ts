import { sha256 } from "../core/digest.ts";
import type { Text } from "../core/text.ts";
import type { Check, CheckKind } from "../project/checks_config.ts";
import { appendLog } from "../project/log.ts";
import type { Project } from "../project/project.ts";
import { CHECK, type Owner } from "./evidence.ts";
import { changedBetween } from "./manifest.ts";
import * as say from "./messages.ts";
import { runShell } from "./process_tree.ts";
import { presentContent, recordEvidenceOf, storeEvidence } from "./record.ts";
import { type Outcome, testOutcome } from "./summary.ts";

const DEFAULT_SECONDS = 1800;

/** Summaries come last, so only the end of a long output is kept. */
const KEPT_CHARACTERS = 4 * 2 ** 20;

export type RunnableCheck = Extract<Check, { run: string }>;

export interface CheckOutcome extends Outcome {
  /** What to do about anything but a pass. */
  readonly advice: Text;
  readonly interrupted: boolean;
}

/** Runs one configured check in the project's root. `changes` gives the files that differ from before the run. */
export async function runCheck(
  { machine, root }: Project,
  kind: CheckKind,
  { run, passed, timeout = DEFAULT_SECONDS }: RunnableCheck,
  show: (chunk: Uint8Array) => void,
  changes: () => Promise<string[]>,
): Promise<CheckOutcome> {
  const decoder = new TextDecoder();
  let output = "";
  const ending = await runShell({
    platform: machine.platform,
    cwd: root,
    // Without -v, Go says "ok" of a package whose tests were all skipped.
    command: passed === undefined ? run.replace(/(?<=^|&& |; )go test(?= |$)/g, "go test -v") : run,
    seconds: timeout,
    show(chunk: Uint8Array): void {
      show(chunk);
      output += decoder.decode(chunk, { stream: true });
      if (output.length > 2 * KEPT_CHARACTERS) output = output.slice(-KEPT_CHARACTERS);
    },
  });
  if (/[^\n]$/.test(output.slice(-1))) show(Uint8Array.of(0x0a));

  const interrupted = ending.how === "interrupt";
  const failure = (summary: Text, advice: Text): CheckOutcome => ({ result: "fail", summary, advice, interrupted });
  if (ending.how !== "exit") {
    return interrupted
      ? failure(say.interrupted, say.runAgain(kind))
      : failure(say.timedOut(timeout), say.raiseTimeout(kind));
  }
  if (ending.code !== 0) return failure(say.exited(ending.code), say.mendAndRun(kind));
  const outcome: Outcome = kind === "tests" ? testOutcome(output, passed) : { result: "pass", summary: say.exited(0) };
  if (outcome.result === "warning") return { ...outcome, advice: say.showCount, interrupted };
  const changed = outcome.result === "pass" ? await changes() : [];
  if (changed.length > 0) return failure(say.changedMeanwhile(changed), say.ignoreOutputs(kind));
  return { ...outcome, advice: say.mendAndRun(kind), interrupted };
}

/** Runs a check and records it for each of `owners`: a task, or nothing for the worktree itself. */
export async function checkAndRecord(
  project: Project,
  owners: readonly (Owner | undefined)[],
  kind: CheckKind,
  check: RunnableCheck,
  show: (chunk: Uint8Array) => void,
): Promise<CheckOutcome> {
  const { language } = project;
  const entry = { kind, producer: CHECK, source: `command-sha256:${(await sha256(check.run)).slice(0, 16)}` };
  const contents = await Promise.all(owners.map((owner) => presentContent(project, owner)));
  // If we are killed from here on, the earlier pass is gone all the same.
  for (const content of contents) {
    await storeEvidence(project, content, { ...entry, result: "warning", summary: say.unfinished[language] });
  }
  const outcome = await runCheck(project, kind, check, show, async () => {
    const changes = contents.map(async ({ owner, manifest }) =>
      changedBetween(manifest, (await presentContent(project, owner)).manifest)
    );
    return [...new Set((await Promise.all(changes)).flat())];
  });
  const { result, summary } = outcome;
  appendLog(project, { type: "check", code: kind, detail: `${result}: ${summary.en}`, task: owners[0]?.id });
  for (const content of contents) {
    await recordEvidenceOf(project, content, { ...entry, result, summary: summary[language] });
  }
  return outcome;
}
