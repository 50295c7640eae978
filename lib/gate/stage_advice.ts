import { bindSpec } from "../model/messages/approvals.ts";
import { askToApprove } from "../model/messages/gates.ts";
import * as say from "../model/messages/stage_commands.ts";
import type { Project } from "../model/project.ts";
import { isSatisfied, STAGES_NEEDED, type StageState } from "../model/stage.ts";
import type { Task } from "../model/task.ts";
import { joinText, type Text } from "../model/text.ts";
import { stageWords } from "../workflows/stages.ts";
import { scopeApproved } from "./approval/standing.ts";
import { openStages } from "./board.ts";
import { documentOrBlank, stageIssues } from "./stage_moves.ts";

/** What can be done meanwhile, by the number of stages in play. */
const STANDING: Readonly<Record<number, Text>> = {
  [STAGES_NEEDED.code_write]: say.testsFirst,
  [STAGES_NEEDED.git_commit]: say.codeOpen,
};

/** A task's stages up to the first gate that they keep closed, or all ten. */
export async function stagesInPlay(project: Project, task: Task): Promise<StageState[]> {
  const stages = openStages(project);
  let board: StageState[] = [];
  for (const count of Object.values(STAGES_NEEDED)) {
    board = await stages.board(task.id, count);
    if (!board.every(({ status }) => isSatisfied(status))) break;
  }
  return board;
}

/** The next move on a task's documents, ending with its command. It takes no fingerprint of the code. */
export async function stageAdvice(project: Project, task: Task): Promise<Text> {
  if (task.type === "read_only") return say.readOnly(task.id);
  const needsScope = task.type === "important_change" && !await scopeApproved(project, task);
  if (needsScope && !task.specRef) return bindSpec(task.id);
  const board = await stagesInPlay(project, task);
  const open = board.filter(({ status }) => !isSatisfied(status));
  const ask = (...words: string[]): Text => askToApprove([...words, "--task", task.id].join(" "));
  if (needsScope && board.length > STAGES_NEEDED.code_write) return ask("scope");
  if (board.length === STAGES_NEEDED.release && open.every(({ status }) => status === "pending")) return say.commitNext;

  const unwritten = open.filter(({ status }) => status === "pending" || status === "in_progress");
  if (unwritten.length > 0) {
    const command = `gatepost stage submit ${stageWords(unwritten)} --task ${task.id}`;
    const unready = unwritten.filter(({ id }) =>
      stageIssues(project, task, id, documentOrBlank(project, task, id)).length > 0
    );
    if (unready.length === 0) return say.whenReady(command);
    return joinText([STANDING[board.length] ?? [], say.fillIn(unready.map(({ path }) => path), command)].flat());
  }
  if (board.length === STAGES_NEEDED.release) return ask("release");
  const byHand = board.length === STAGES_NEEDED.git_commit && !project.config.checks.semantic_review;
  return ask(...needsScope ? ["scope"] : [], stageWords(open), ...byHand ? ["review"] : []);
}
