import { discover } from "../documents/stages/discovery.ts";
import { headCommit } from "../git/queries.ts";
import { advisoryReview } from "../model/messages/gates.ts";
import * as say from "../model/messages/status.ts";
import type { Project } from "../model/project.ts";
import type { StageId } from "../model/stage.ts";
import { joinText, type Text } from "../model/text.ts";
import { isAdvisory } from "../workflows/evidence.ts";
import { importStages, nextStage, openStages } from "./board.ts";
import { evidenceNeeds, uncommitted } from "./content.ts";
import { overviewOf } from "./overview.ts";
import { nextStep, stepAfter } from "./progress.ts";
import { currentTask, isOpen, listTasks } from "./tasks.ts";
import { unboundAdvice } from "./unbound.ts";

const MOST_TASKS = 5;

/** The unfinished tasks that have documents, and so can be resumed. */
export async function recoverableTasks(project: Project): Promise<{ id: string; parent?: string; next?: StageId }[]> {
  const stages = openStages(project);
  const found = [];
  for (const task of await listTasks(project)) {
    const { id, parent, type } = task;
    if (isOpen(task) && type !== "read_only") found.push({ id, parent, next: await nextStage(stages, id) });
  }
  return found;
}

async function withoutTask(project: Project): Promise<Text[]> {
  const stages = openStages(project);
  const shared: string[] = [];
  for (const id of ["02-architecture", "07-standards", "10-release"] as const) {
    shared.push(`${id} ${(await stages.state("", id)).status}`);
  }
  const tasks = await recoverableTasks(project);
  return [
    say.projectStages(shared),
    ...tasks.slice(0, MOST_TASKS).map(({ id, parent, next }) => say.recoverable(id, parent, next)),
    ...tasks.length > MOST_TASKS ? [say.moreTasks(tasks.length - MOST_TASKS)] : [],
    say.unbound,
  ];
}

/** What a new session under `stages` needs to know. */
export async function opening(project: Project, session: string): Promise<Text[]> {
  const { machine, root, worktree } = project;
  await importStages(project, "committed");
  const found = discover(machine.disk, root, !worktree ? "none" : await headCommit(root) ? "committed" : "empty");
  const lines = [say.stagesRule, say.discovery(found.projectType, found.status, found.systems, found.selected)];
  if (found.status === "choice_required") lines.push(say.mustChoose);
  const task = await currentTask(project, session);
  if (!task) return [...lines, ...await withoutTask(project)];
  if (task.type === "read_only") return [...lines, say.task(task)];
  const stage = await nextStage(openStages(project), task.id);
  return [
    ...lines,
    say.task(task),
    ...stage ? [say.nextStage(stage)] : [],
    say.next((await nextStep(project, session)).text),
  ];
}

export async function reminder(project: Project, session: string): Promise<Text> {
  const task = await currentTask(project, session);
  if (task) return say.reassess(task.id);
  const first = await unboundAdvice(project);
  return first ? joinText([first, say.unbound], "\n  ") : say.unbound;
}

/** Where the work stands as the agent stops. With no task, or under `checks` with nothing to commit, there is none. */
export async function closing(project: Project, session: string): Promise<Text[]> {
  const { task, kinds } = await evidenceNeeds(project, session, "git_commit");
  const idle = project.workflow === "stages"
    ? !task || task.type === "read_only"
    : kinds.length === 0 || (await uncommitted(project, ["."])).length === 0;
  if (idle) return [];
  const { evidence, gates } = await overviewOf(project, session);
  const missing = kinds.filter((kind) => !evidence?.readable || evidence.kinds[kind].state !== "valid");
  return [
    ...task ? [say.task(task)] : [],
    ...missing.length > 0 ? [say.stillNeeded(missing)] : [],
    ...evidence?.readable && isAdvisory(evidence.kinds.semantic_review) ? [advisoryReview("git_commit")] : [],
    say.next((await stepAfter(project, gates.code, gates.commit)).text),
  ];
}
