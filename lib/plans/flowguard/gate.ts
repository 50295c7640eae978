import type { CommitEffect } from "../../core/effect.ts";
import { Fault } from "../../core/fault.ts";
import { askToApprove, type GatedAction } from "../../core/messages.ts";
import { type Refusal, refuse } from "../../core/refusal.ts";
import { joinText, type Text } from "../../core/text.ts";
import { type CommitContent, stagedText } from "../../git/commit.ts";
import type { Project } from "../../project/project.ts";
import { LEGACY_STATE } from "../../project/root.ts";
import type { Need } from "../source.ts";
import { loadBoard, openStages, unvouchedStages } from "./board.ts";
import {
  FEATURES_FOLDER,
  isSatisfied,
  stageAt,
  STAGES_NEEDED,
  type StageState,
  stageWords,
} from "./documents/stage.ts";
import type { Task } from "./documents/terms.ts";
import * as say from "./messages.ts";
import { scopeApproved } from "./scope.ts";
import { currentTask, isOpen, listTasks, openRelatives } from "./tasks.ts";

function taskRefusal(gate: GatedAction, task: Task | undefined): Refusal | undefined {
  if (!task) return refuse("governance_context_required", say.noTask(gate), "spec_write", ["task_context"]);
  if (task.type !== "read_only") return undefined;
  return refuse("governance_read_only_context", say.readOnlyTask(gate, task.id), "spec_write", ["writable_task_type"]);
}

/** What an important change needs before its stages. */
function scopeRefusal(
  gate: GatedAction,
  { id }: Task,
  { hasSpec, approved }: { readonly hasSpec: boolean; readonly approved: boolean },
): Refusal | undefined {
  if (!hasSpec) return refuse("governance_spec_required", say.specMissing(gate, id), "spec_write", ["spec_ref"]);
  if (approved) return undefined;
  return refuse("governance_approval_required", say.noScope(gate, id), "spec_write", ["scope_approved"]);
}

/** `board` holds just the stages that this gate needs. `isBlank` tells a document that is still to be filled in. */
function stageRefusal(
  gate: GatedAction,
  task: Task,
  board: readonly StageState[],
  isBlank: (path: string) => boolean,
): Refusal | undefined {
  const open = board.filter(({ status }) => !isSatisfied(status));
  if (open.length === 0) return undefined;
  const unwritten = open.filter(({ status }) => status === "pending" || status === "in_progress");
  const message = say.stagesOpen(gate, task.id, stageWords(open), open.find(({ lapse }) => lapse));
  const onlyRelease = open[0]?.id === "10-release";
  const fix = unwritten.length > 0
    ? say.fillIn(unwritten.map(({ path }) => path).filter(isBlank), stageWords(unwritten))
    : askToApprove(`${onlyRelease ? "release" : stageWords(open)} --task ${task.id}`);
  const advice = { message, fix, needsPerson: unwritten.length === 0 };
  return refuse("governance_stage_required", advice, "test_write", open.map(({ id }) => id));
}

/** An accepted release document speaks only for the features that it lists; the last release's will not do. */
function unlistedRefusal({ id }: Task, release: StageState, features: readonly string[]): Refusal | undefined {
  if (release.status !== "accepted" || features.includes(id)) return undefined;
  return refuse("governance_stage_required", say.unlisted(id, release.path), "test_write", [release.id]);
}

function relativesRefusal(open: readonly string[]): Refusal | undefined {
  if (open.length === 0) return undefined;
  return refuse("governance_dependencies_incomplete", say.openRelatives(open), "spec_write", open);
}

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
  { action: gate, level }: Need,
  task: Task,
): Promise<Refusal | undefined> {
  try {
    const isBlank = (path: string): boolean =>
      project.machine.disk.readText(`${project.root}/${path}`)?.includes("{{") ?? true;
    const refusal = stageRefusal(gate, task, await loadBoard(project, task.id, STAGES_NEEDED[level]), isBlank);
    if (refusal || level !== "released") return refusal;
    const stages = openStages(project);
    const listed = await stages.inputs(task.id, "10-release") ?? [];
    const features = listed.filter(({ stage }) => stage === "09-docs").map(({ taskId }) => taskId);
    return unlistedRefusal(task, await stages.state(task.id, "10-release"), features);
  } catch (error) {
    if (!(error instanceof Fault) || error.code !== "governance_stage_docs_invalid") throw error;
    return refuse(error.code, { message: error.text, fix: error.fix ?? error.text }, "spec_write", ["stage_docs"]);
  }
}

async function taskPlanRefusal(
  project: Project,
  { action: gate, level }: Need,
  task: Task | undefined,
): Promise<Refusal | undefined> {
  const refusal = taskRefusal(gate, task);
  if (refusal || !task || level === "active") return refusal;
  if (task.type === "important_change") {
    const scope = scopeRefusal(gate, task, {
      hasSpec: hasSpec(project, task),
      approved: await scopeApproved(project, task),
    });
    if (scope) return scope;
  }
  return await boardRefusal(project, { action: gate, level }, task) ??
    (level === "released" ? relativesRefusal(await openRelatives(project, task)) : undefined);
}

/** What the session's task and its documents still lack. */
export async function lacks(project: Project, need: Need, session: string | undefined): Promise<Refusal | undefined> {
  const refusal = await taskPlanRefusal(project, need, await taskOf(project, session));
  const first = refusal?.code === "governance_context_required" && await unboundAdvice(project);
  return first ? { ...refusal, fix: joinText([first, refusal.fix], "\n  ") } : refusal;
}

const MOST_TASKS = 3;

/** What a session with no task should consider before it starts a new one: older documents, or unfinished work. */
export async function unboundAdvice(project: Project): Promise<Text | undefined> {
  const { root, machine: { disk } } = project;
  if (disk.kind(`${root}/${LEGACY_STATE}`) === "file" && disk.kind(`${root}/${FEATURES_FOLDER}`) === "missing") {
    return say.migrateFirst;
  }
  const open = (await listTasks(project)).filter((task) => isOpen(task) && task.type !== "read_only");
  const newest = open.toSorted((a, b) => Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt));
  return open.length > 0 ? say.resumeFirst(newest.slice(0, MOST_TASKS).map(({ id }) => id)) : undefined;
}

export async function unvouchedRefusal(
  project: Project,
  { takes }: CommitEffect,
  content: CommitContent,
): Promise<Refusal | undefined> {
  const documents: { path: string; text: string }[] = [];
  for (const path of content.readable ? content.files.filter(stageAt) : []) {
    const texts = [
      await stagedText(project, path),
      takes === "index" ? undefined : project.machine.disk.exactText(`${project.root}/${path}`),
    ];
    for (const text of texts) if (text !== undefined) documents.push({ path, text });
  }
  const paths = [...new Set(await unvouchedStages(project, documents))];
  if (paths.length === 0) return undefined;
  const stages = paths.flatMap((path) => stageAt(path) ?? []).map(({ stage }) => ({ id: stage }));
  return refuse("governance_stage_unvouched", say.unvouchedStages(paths, stageWords(stages)), "spec_write", paths);
}
