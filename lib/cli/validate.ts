import { importStages, openStages } from "../gate/board.ts";
import { stageAdvice, stagesInPlay } from "../gate/stage_advice.ts";
import { issueData, submissionIssues } from "../gate/stage_moves.ts";
import { chooseTask } from "../gate/tasks.ts";
import * as say from "../model/messages/stage_commands.ts";
import { fixThenRun, issueList } from "../model/messages/validation.ts";
import type { Project } from "../model/project.ts";
import { STAGE_IDS, type StageId } from "../model/stage.ts";
import type { Task } from "../model/task.ts";
import { stageWords } from "../workflows/stages.ts";
import type { Command, Invocation } from "./command.ts";
import { stageArguments } from "./stage_arguments.ts";

/** The stages up to the next closed gate and any later one that is begun, except the skipped and the inherited. */
async function dueStages(project: Project, task: Task): Promise<StageId[]> {
  if (task.type === "read_only") return [];
  const inPlay = (await stagesInPlay(project, task)).length;
  const stages = openStages(project);
  return STAGE_IDS.filter((id, index) => {
    const stored = stages.document(task.id, id)?.status ?? "pending";
    return stored === "pending"
      ? index < inPlay && id !== "10-release"
      : stored !== "skipped" && stored !== "inherited";
  });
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
    const issues = (await Promise.all(stages.map((stage) => submissionIssues(project, task, stage)))).flat();
    const ok = issues.every(({ level }) => level !== "error");
    const words = stageWords(stages.map((id) => ({ id })));
    const next = issues.length > 0
      ? fixThenRun(`gatepost stage submit ${words} --task ${task.id}`)
      : await stageAdvice(project, task);
    const { language } = project;
    invocation.report(
      { task: task.id, ok, stages, issues: issueData(issues, language), next: next[language] },
      [...issues.length > 0 ? [issueList(issues)] : words ? [say.valid(words)] : [], next],
    );
    return ok ? 0 : 1;
  },
};
