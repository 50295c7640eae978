import type { Gate } from "../model/messages/gates.ts";
import type { Project } from "../model/project.ts";
import { STAGES_NEEDED } from "../model/stage.ts";
import type { Task } from "../model/task.ts";
import { Fault } from "../model/fault.ts";
import { joinText } from "../model/text.ts";
import { type Refusal, refuse } from "../model/verdict.ts";
import { relativesRefusal, scopeRefusal, stageRefusal, taskRefusal, unlistedRefusal } from "../workflows/stages.ts";
import { activeWaiver, scopeApproved } from "./approval/standing.ts";
import { loadBoard, openStages } from "./board.ts";
import { currentTask, listTasks, openRelatives } from "./tasks.ts";

/** The session's task. A person's terminal has no session, and means the only active task when there is no default. */
export async function taskOf(project: Project, session: string | undefined): Promise<Task | undefined> {
  const task = await currentTask(project, session);
  if (task || session !== undefined) return task;
  const active = (await listTasks(project)).filter(({ status }) => status === "active");
  return active.length === 1 ? active[0] : undefined;
}

function hasSpec({ root, machine }: Project, { specSystem, specRef }: Task): boolean {
  if (specSystem === "none" || specRef === undefined) return false;
  return /^https?:\/\//.test(specRef) || machine.disk.kind(`${root}/${specRef}`) !== "missing";
}

async function boardRefusal(
  project: Project,
  gate: keyof typeof STAGES_NEEDED,
  task: Task,
): Promise<Refusal | undefined> {
  try {
    const isBlank = (path: string): boolean =>
      project.machine.disk.readText(`${project.root}/${path}`)?.includes("{{") ?? true;
    const refusal = stageRefusal(gate, task, await loadBoard(project, task.id, STAGES_NEEDED[gate]), isBlank);
    if (refusal || gate !== "release") return refusal;
    const stages = openStages(project);
    const listed = await stages.inputs(task.id, "10-release") ?? [];
    const features = listed.filter(({ stage }) => stage === "09-docs").map(({ taskId }) => taskId);
    return unlistedRefusal(task, await stages.state(task.id, "10-release"), features);
  } catch (error) {
    if (!(error instanceof Fault) || error.code !== "governance_stage_docs_invalid") throw error;
    return refuse(error.code, { message: error.text, fix: error.fix ?? error.text }, "spec_write", ["stage_docs"]);
  }
}

async function taskPlanRefusal(project: Project, gate: Gate, task: Task | undefined): Promise<Refusal | undefined> {
  const refusal = taskRefusal(gate, task);
  if (refusal || !task || gate === "test_write") return refusal;
  if (task.type === "important_change") {
    const scope = scopeRefusal(gate, task, {
      hasSpec: hasSpec(project, task),
      approved: await scopeApproved(project, task),
    });
    if (scope) return scope;
  }
  return await boardRefusal(project, gate, task) ??
    (gate === "release" ? relativesRefusal(await openRelatives(project, task)) : undefined);
}

/** What the task and its documents still lack for a gate of `stages`, unless a waiver stands in for them. */
export async function planRefusal(
  project: Project,
  session: string | undefined,
  gate: Gate,
): Promise<Refusal | undefined> {
  const refusal = await taskPlanRefusal(project, gate, await taskOf(project, session));
  if (!refusal || await activeWaiver(project)) return undefined;
  if (refusal.code !== "governance_context_required") return refusal;
  const first = await (await import("./unbound.ts")).unboundAdvice(project);
  return first ? { ...refusal, fix: joinText([first, refusal.fix], "\n  ") } : refusal;
}
