import type { Disk } from "../../core/disk.ts";
import { Fault } from "../../core/fault.ts";
import { diskAt, type Range } from "../../git/history.ts";
import { type Coverage, coveredBy, type Level } from "../source.ts";
import { intactSeal } from "./documents/fingerprint.ts";
import { soundDocument } from "./documents/metadata.ts";
import {
  FEATURES_FOLDER,
  isSatisfied,
  PROJECT_FOLDER,
  stageAt,
  STAGES_NEEDED,
  type StageState,
} from "./documents/stage.ts";
import { readStages } from "./documents/statuses.ts";
import * as say from "./messages.ts";

/**
 * Whether the fork point held an approval of each of a task's own documents as they now read. The shared ones are
 * left out: other tasks change those, and renewing this one after them is no new work.
 */
async function finishedBefore(
  { project: { root }, fork }: Range,
  id: string,
  board: readonly StageState[],
  texts: Disk,
): Promise<boolean> {
  const earlier = await diskAt(root, fork, [`${FEATURES_FOLDER}/${id}`]);
  for (const { path } of board.filter(({ path }) => stageAt(path)?.taskId)) {
    const [before, after] = [earlier, texts].map((files) => soundDocument(path, files.readText(`${root}/${path}`)));
    if (!before || before.fields.content !== after?.fields.content || !await intactSeal(before)) return false;
  }
  return true;
}

export async function covers(range: Range, level: Level, code: readonly string[]): Promise<Coverage> {
  const { project: { root, language }, head, changed } = range;
  const open: string[] = [];
  const finished: string[] = [];
  for (const id of new Set(changed.flatMap((path) => stageAt(path)?.taskId ?? []))) {
    const texts = await diskAt(root, head, [`${FEATURES_FOLDER}/${id}`, PROJECT_FOLDER]);
    try {
      const board = await readStages((path) => texts.readText(`${root}/${path}`), id, STAGES_NEEDED[level]);
      const lacking = board.filter(({ status }) => !isSatisfied(status));
      if (lacking.length > 0) open.push(`${id}: ${lacking.map((stage) => stage.id.slice(0, 2)).join(" ")}`);
      else if (await finishedBefore(range, id, board, texts)) finished.push(id);
      else return { ok: true, message: coveredBy(`${FEATURES_FOLDER}/${id}`) };
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      open.push(`${id}: ${error.text[language]}`);
    }
  }
  return {
    ok: false,
    message: say.uncovered(code, open, finished),
    fix: finished.length > 0 ? say.newTask : say.addTask,
  };
}
