import { askToApprove } from "../../core/messages.ts";
import { joinText, type Text } from "../../core/text.ts";
import { hasKind } from "../../project/checks_config.ts";
import type { Project } from "../../project/project.ts";
import { openStages } from "./board.ts";
import { isSatisfied, isUnwritten, STAGES_NEEDED, type StageState, stageWords } from "./documents/stage.ts";
import type { Task } from "./documents/terms.ts";
import * as say from "./messages.ts";
import { documentOrBlank, stageIssues } from "./moves.ts";
import { needsScope } from "./scope.ts";
import { isFinished } from "./tasks.ts";

/** What can be done meanwhile, by the number of stages in play. */
const STANDING: Readonly<Record<number, Text>> = {
  [STAGES_NEEDED.approved]: say.testsFirst,
  [STAGES_NEEDED.reviewed]: say.codeOpen,
  [STAGES_NEEDED.released]: say.releaseLeft,
};

/** A task's stages up to the first gate that they keep closed, or all ten. */
export async function stagesInPlay(project: Project, task: Task): Promise<StageState[]> {
  const stages = openStages(project);
  let board: StageState[] = [];
  for (const count of Object.values(STAGES_NEEDED).filter(Boolean)) {
    board = await stages.board(task.id, count);
    if (!board.every(({ status }) => isSatisfied(status))) break;
  }
  return board;
}

function ask(task: Task, ...words: string[]): Text {
  return askToApprove([...words, "--task", task.id].join(" "));
}

/** What the stages in play need next: writing, submitting or a person. */
function nextMove(project: Project, task: Task, board: readonly StageState[], scopeWaits: boolean): Text {
  const open = board.filter(({ status }) => !isSatisfied(status));
  const unwritten = open.filter(isUnwritten);
  if (unwritten.length > 0) {
    const words = stageWords(unwritten);
    const command = `gatepost stage submit ${words} --task ${task.id}`;
    const unready = unwritten.filter(({ id }) =>
      stageIssues(project, task, id, documentOrBlank(project, task, id)).length > 0
    );
    return unready.length === 0
      ? say.whenReady(words, command)
      : say.fillInThenSubmit(unready.map(({ path }) => path), command);
  }
  if (board.length === STAGES_NEEDED.released) return ask(task, "release");
  const byHand = board.length === STAGES_NEEDED.reviewed && !hasKind(project.config, "semantic_review");
  return ask(task, ...scopeWaits ? ["scope"] : [], stageWords(open), ...byHand ? ["review"] : []);
}

/** Where a task stands and its next move, ending with the command. It takes no fingerprint of the code. */
export async function stageAdvice(project: Project, task: Task): Promise<Text> {
  if (task.type === "read_only") return say.readOnly(task.id);
  if (await isFinished(project, task.id)) return say.finished("code_write", task.id).fix;
  const scopeWaits = await needsScope(project, task);
  if (scopeWaits && !task.specRef) return say.bindSpec(task.id);
  const board = await stagesInPlay(project, task);
  if (scopeWaits && board.length > STAGES_NEEDED.approved) return ask(task, "scope");
  const idle = board.every(({ status }) => isSatisfied(status) || status === "pending");
  if (board.length === STAGES_NEEDED.released && idle) return say.commitNext;
  return joinText([STANDING[board.length] ?? [], nextMove(project, task, board, scopeWaits)].flat());
}
