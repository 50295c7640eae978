import { importStages } from "../gate/board.ts";
import { stageAdvice } from "../gate/stage_advice.ts";
import { issueData, stagesNamed, startStages, submitStages } from "../gate/stage_moves.ts";
import { chooseTask } from "../gate/tasks.ts";
import { Fault } from "../model/fault.ts";
import { readOnlyHasNoStages } from "../model/messages/tasks.ts";
import * as say from "../model/messages/stage_commands.ts";
import { fixThenRun, issueList } from "../model/messages/validation.ts";
import { stageWords } from "../workflows/stages.ts";
import type { Command, Invocation } from "./command.ts";
import { stageArguments } from "./stage_arguments.ts";
import { oneOf, required } from "./usage.ts";

export const command: Command = {
  args: "<action> [...stages]",
  summary: say.stageHelp,
  options: { "--task <id>": say.taskOption },
  reports: true,
  examples: ["gatepost stage submit 01-07", "gatepost stage start 03 --task fix-login"],
  async run(invocation: Invocation): Promise<number> {
    const [word, ...words] = invocation.args;
    const action = oneOf("<action>", word, ["start", "submit"]);
    required("STAGE", words[0]);
    const stages = stageArguments(words);
    const project = invocation.project("stages");
    await importStages(project, "committed");
    const task = await chooseTask(project, invocation.value("task"));
    if (task.type === "read_only") {
      throw new Fault("governance_read_only_context", readOnlyHasNoStages(task.id), say.readOnly(task.id), 2);
    }

    const alone = stageArguments(words.filter((name) => stagesNamed(name)?.length === 1));
    const { moved, failed, issues } = action === "start"
      ? { moved: await startStages(project, task, stages, alone), failed: [], issues: [] }
      : await submitStages(project, task, stages);
    const kept = stages.filter((stage) => ![...moved, ...failed].some(({ id }) => id === stage)).map((id) => ({ id }));
    const next = failed.length > 0
      ? fixThenRun(`gatepost stage submit ${stageWords(failed)} --task ${task.id}`)
      : await stageAdvice(project, task);
    const { language } = project;
    const data = { ok: failed.length === 0, moved: moved.map(({ id }) => id), issues: issueData(issues, language) };
    invocation.report({ task: task.id, ...data, next: next[language] }, [
      ...moved.length > 0 ? [(action === "start" ? say.started : say.submitted)(stageWords(moved))] : [],
      ...kept.length > 0 ? [say.leftAlone(stageWords(kept))] : [],
      ...issues.length > 0 ? [issueList(issues)] : [],
      next,
    ]);
    return data.ok ? 0 : 1;
  },
};
