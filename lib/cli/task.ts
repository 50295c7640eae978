import { importStages, nextStage, openStages } from "../gate/board.ts";
import { stageAdvice } from "../gate/stage_advice.ts";
import { bindTask, closeTask, specTerms } from "../gate/task_binding.ts";
import { chooseTask, isOpen, listTasks } from "../gate/tasks.ts";
import type { Terms } from "../documents/stages/terms.ts";
import { EVIDENCE_KINDS } from "../model/evidence.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/stage_commands.ts";
import { startOrResume } from "../model/messages/tasks.ts";
import type { Project } from "../model/project.ts";
import { TASK_TYPES } from "../model/task.ts";
import type { Command, Invocation } from "./command.ts";
import { oneOf, required } from "./usage.ts";

/** Only the terms that were given, so that starting a task again keeps the others. */
function givenTerms(project: Project, { value, values }: Invocation): Partial<Terms> {
  const [type, spec, parent] = [value("type"), value("spec"), value("parent")];
  const [dependsOn, kinds] = [[...new Set(values("depends-on"))], values("require")];
  for (const kind of kinds) oneOf("--require", kind, EVIDENCE_KINDS);
  return {
    ...type !== undefined && { type: oneOf("--type", type, TASK_TYPES) },
    ...spec !== undefined && specTerms(project, required("--spec", spec)),
    ...parent !== undefined && { parent },
    ...dependsOn.length > 0 && { dependsOn },
    ...kinds.length > 0 && { requiredEvidence: EVIDENCE_KINDS.filter((kind) => kinds.includes(kind)) },
  };
}

async function bind(invocation: Invocation, project: Project, id: string, terms: Partial<Terms>): Promise<void> {
  const { task, created, paused } = await bindTask(project, id, terms, Deno.args);
  const advice = await stageAdvice(project, task);
  invocation.report({ task, created, paused, next: advice[project.language] }, [
    say.active(id, task.type, created),
    ...paused.length > 0 ? [say.paused(paused)] : [],
    advice,
  ]);
}

async function list(invocation: Invocation, project: Project): Promise<void> {
  const stages = openStages(project);
  const tasks = [];
  for (const task of await listTasks(project)) {
    const next = isOpen(task) && task.type !== "read_only" ? await nextStage(stages, task.id) : undefined;
    tasks.push({ ...task, next });
  }
  const width = tasks.reduce((most, { id }) => Math.max(most, id.length), 0);
  const rows = tasks.map(({ id, status, type, next, parent }) =>
    [id.padEnd(width), status.padEnd(9), type.padEnd(16), next ?? [], parent ? `< ${parent}` : []].flat().join("  ")
      .trim()
  );
  const idle = tasks.some(({ status }) => status === "active") ? [] : [startOrResume(tasks.find(isOpen)?.id)];
  invocation.report({ tasks }, [...rows.length > 0 ? rows : [say.noTasks], ...idle]);
}

async function close(invocation: Invocation, project: Project, status: "completed" | "dropped"): Promise<void> {
  const task = await chooseTask(project, invocation.args[1]);
  await closeTask(project, task, status);
  const next = startOrResume((await listTasks(project)).find(isOpen)?.id);
  invocation.report({ task: { ...task, status } }, [say.closed(task.id, status === "completed"), next]);
}

export const command: Command = {
  args: "<action> [id]",
  summary: say.taskHelp.summary,
  options: {
    "--type <type>": say.taskHelp.type,
    "--spec <ref>": say.taskHelp.spec,
    "--parent <id>": say.taskHelp.parent,
    "--depends-on <id>": say.taskHelp.dependsOn,
    "--require <kind>": say.taskHelp.require,
  },
  reports: true,
  examples: [
    "gatepost task start fix-login",
    "gatepost task start billing --type important_change --spec openspec/changes/billing",
    "gatepost task resume fix-login",
    "gatepost task done",
  ],
  async run(invocation: Invocation): Promise<number> {
    const [word, id] = invocation.args;
    const action = oneOf("<action>", word, ["start", "resume", "list", "done", "drop"]);
    const project = invocation.project("stages");
    const terms = givenTerms(project, invocation);
    if (action !== "start" && Object.keys(terms).length > 0) throw new Fault("usage", say.onlyForStart);
    await importStages(project, "committed");
    if (action === "start") await bind(invocation, project, required("ID", id), terms);
    else if (action === "resume") {
      await bind(invocation, project, (await chooseTask(project, required("ID", id))).id, {});
    } else if (action === "list") await list(invocation, project);
    else await close(invocation, project, action === "done" ? "completed" : "dropped");
    return 0;
  },
};
