import { stageAt } from "../documents/stages/location.ts";
import { loadBoard } from "../gate/board.ts";
import { currentTask } from "../gate/tasks.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/hook.ts";
import type { Project } from "../model/project.ts";
import { STAGE_IDS } from "../model/stage.ts";
import type { Text } from "../model/text.ts";
import type { Reply } from "../model/verdict.ts";
import { stageWords } from "../workflows/stages.ts";
import { tell } from "./replies.ts";

async function lapsesOf(project: Project, taskId: string): Promise<Text[]> {
  try {
    const lapsed = (await loadBoard(project, taskId, STAGE_IDS.length)).filter(({ lapse }) => lapse);
    const command = `gatepost approve ${stageWords(lapsed)} --task ${taskId}`;
    return lapsed.length > 0 ? [say.lapsed(lapsed.map(({ id }) => id), command)] : [];
  } catch (error) {
    if (error instanceof Fault) return [error.text, ...error.fix ? [error.fix] : []];
    throw error;
  }
}

/** Says which approvals no longer hold after these root-relative files were written. */
export async function lapseReply(project: Project, session: string, paths: readonly string[]): Promise<Reply> {
  const own = (await currentTask(project, session))?.id;
  const tasks = new Set(paths.flatMap((path) => stageAt(path) ?? []).flatMap(({ taskId }) => taskId ?? own ?? []));
  const lines: Text[] = [];
  for (const taskId of tasks) lines.push(...await lapsesOf(project, taskId));
  return tell(project, "both", lines);
}
