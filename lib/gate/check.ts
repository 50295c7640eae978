import { type CheckOutcome, runCheck, type RunnableCheck } from "../evidence/check.ts";
import { changedBetween } from "../evidence/manifest.ts";
import { sha256 } from "../model/digest.ts";
import type { CheckKind } from "../model/evidence.ts";
import * as say from "../model/messages/evidence.ts";
import { CHECK } from "../model/producer.ts";
import type { Project } from "../model/project.ts";
import type { Task } from "../model/task.ts";
import { appendLog } from "../state/log.ts";
import { presentContent, recordEvidenceOf, storeEvidence } from "./evidence.ts";

/** Runs a check and records it for each of `owners`: a task, or nothing for the worktree itself. */
export async function checkAndRecord(
  project: Project,
  owners: readonly (Task | undefined)[],
  kind: CheckKind,
  check: RunnableCheck,
  show: (chunk: Uint8Array) => void,
): Promise<CheckOutcome> {
  const { language } = project;
  const entry = { kind, producer: CHECK, source: `command-sha256:${(await sha256(check.run)).slice(0, 16)}` };
  const contents = await Promise.all(owners.map((task) => presentContent(project, task)));
  // If we are killed from here on, the earlier pass is gone all the same.
  for (const content of contents) {
    await storeEvidence(project, content, { ...entry, result: "warning", summary: say.unfinished[language] });
  }
  const outcome = await runCheck(project, kind, check, show, async () => {
    const changes = contents.map(async ({ task, manifest }) =>
      changedBetween(manifest, (await presentContent(project, task)).manifest)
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
