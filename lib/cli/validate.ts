import { importStages, openStages } from "../gate/board.ts";
import { stageAdvice, stagesInPlay } from "../gate/stage_advice.ts";
import { documentOrBlank, issueData, stageIssues } from "../gate/stage_moves.ts";
import { chooseTask } from "../gate/tasks.ts";
import * as say from "../model/messages/stage_commands.ts";
import { fixThenRun, issueList } from "../model/messages/validation.ts";
import type { Project } from "../model/project.ts";
import type { StageId } from "../model/stage.ts";
import type { Task } from "../model/task.ts";
import { stageWords } from "../workflows/stages.ts";
import type { Command, Invocation } from "./command.ts";
import { stageArguments } from "./stage_arguments.ts";

/** The stages up to the next closed gate, except the skipped, the inherited and a release that nobody has begun. */
async function dueStages(project: Project, task: Task): Promise<StageId[]> {
  if (task.type === "read_only") return [];
  const board = await stagesInPlay(project, task);
  const stages = openStages(project);
  return board.filter(({ id }) => {
    const stored = stages.document(task.id, id)?.status ?? "pending";
    return stored !== "skipped" && stored !== "inherited" && (id !== "10-release" || stored !== "pending");
  }).map(({ id }) => id);
}

export const command: Command = {
  args: "[...stages]",
  summary: say.validateHelp,
  options: { "--task <id>": say.taskOption },
  reports: true,
  examples: ["gatepost validate", "gatepost validate 01 04 --task fix-login"],
  async run(invocation: Invocation): Promise<number> {
    const named = stageArguments(invocation.args);
    const project = invocation.project("stages");
    await importStages(project, "committed");
    const task = await chooseTask(project, invocation.value("task"));
    const stages = named.length > 0 ? named : await dueStages(project, task);
    const issues = stages.flatMap((stage) => stageIssues(project, task, stage, documentOrBlank(project, task, stage)));
    const ok = issues.every(({ level }) => level !== "error");
    const words = stageWords(stages.map((id) => ({ id })));
    const lines = issues.length > 0
      ? [issueList(issues), fixThenRun(`gatepost stage submit ${words} --task ${task.id}`)]
      : [...words ? [say.valid(words)] : [], await stageAdvice(project, task)];
    invocation.report({ ok, issues: issueData(issues, project.language) }, lines);
    return ok ? 0 : 1;
  },
};
