import { withoutCredentials } from "../../approvals/secrets.ts";
import { Fault } from "../../core/fault.ts";
import { createFile, replaceFile } from "../../core/files.ts";
import { pathWithin, realPath } from "../../core/paths.ts";
import { callersOf, forgetCall } from "../../project/callers.ts";
import type { Project } from "../../project/project.ts";
import { withLock } from "../../project/state.ts";
import { loadBoard, worktreeDocuments } from "./board.ts";
import { specSystemOf } from "./discovery.ts";
import { type Field, parseDocument, withFields } from "./documents/metadata.ts";
import { detectModules, kebabCase } from "./documents/modules.ts";
import {
  isSatisfied,
  isTaskId,
  STAGE_IDS,
  type StageId,
  stagePath,
  STAGES_NEEDED,
  stageWords,
} from "./documents/stage.ts";
import { stageTemplate } from "./documents/templates.ts";
import { type Task, termFields, type Terms, termsOf } from "./documents/terms.ts";
import * as say from "./messages.ts";
import { attach, updateTaskRecord } from "./task_store.ts";
import { findTask, keepFinished, openRelatives, taskFor } from "./tasks.ts";

/** A spec as typed, from the current directory, as a task's terms. */
export function specTerms({ machine, root }: Project, given: string): Pick<Terms, "specSystem" | "specRef"> {
  if (/^https?:\/\/\S+$/.test(given)) return { specSystem: "external", specRef: withoutCredentials(given) };
  const path = realPath(machine, machine.cwd, given);
  const specRef = pathWithin(machine.platform, root, path);
  if (!specRef || machine.disk.kind(path) === "missing") throw new Fault("usage", say.badSpec(given), say.writeSpec);
  return { specSystem: specSystemOf(machine.disk, root, specRef), specRef };
}

/** A new document in the project's language. */
export function blankStage({ language, machine, root }: Project, task: Terms & { id: string }, stage: StageId): string {
  const modules = (): ReturnType<typeof detectModules> => detectModules(machine.disk, root);
  return stageTemplate(stage, { language, taskId: task.id, terms: termFields(task), modules });
}

/** Parents and dependencies must exist, and must not lead back to the task. */
async function checkRelatives(project: Project, id: string, terms: Partial<Terms>): Promise<void> {
  const relatives = ({ parent, dependsOn = [] }: Partial<Terms>): string[] => [parent ?? [], dependsOn].flat();
  for (const relative of relatives(terms)) {
    const reached = new Set([relative]);
    for (const next of reached) {
      if (next === id) throw new Fault("usage", say.cycle(id, relative));
      const task = next === relative ? await taskFor(project, next, undefined) : await findTask(project, next);
      for (const further of relatives(task ?? {})) reached.add(further);
    }
  }
}

/** Creates the missing documents and writes changed terms. Gives how many were created. */
function writeDocuments(project: Project, task: Terms & { id: string }): number {
  const read = worktreeDocuments(project);
  const path = stagePath(task.id, "01-requirements");
  const text = read(path);
  if (text !== undefined) {
    const before = termFields(termsOf(parseDocument(path, text).fields));
    const changed = Object.entries(termFields(task)).filter(([field, value]) => before[field as Field] !== value);
    if (changed.length > 0) replaceFile(`${project.root}/${path}`, withFields(text, Object.fromEntries(changed)));
  }
  return STAGE_IDS.filter((stage) => {
    const file = `${project.root}/${stagePath(task.id, stage)}`;
    return project.machine.disk.kind(file) === "missing" && createFile(file, blankStage(project, task, stage));
  }).length;
}

export interface Binding {
  readonly task: Task;
  readonly created: number;
  /** The tasks that were paused because nobody is left on them. */
  readonly paused: readonly string[];
}

/**
 * Starts or resumes a task; terms that are not given stay as they were. It becomes the task of the session that a
 * hook saw issue the command line `args`, or else the default.
 */
export function bindTask(
  project: Project,
  id: string,
  given: Partial<Terms>,
  args: readonly string[],
): Promise<Binding> {
  if (!isTaskId(id)) {
    const near = kebabCase(id);
    throw new Fault("usage", say.badTaskId(id), say.startTask(isTaskId(near) ? near : "my-task"));
  }
  return withLock(project, async () => {
    const terms = { ...await findTask(project, id) ?? termsOf({}), ...given, id };
    await checkRelatives(project, id, given);
    await keepFinished(project, id);
    const readOnly = terms.type === "read_only";
    const created = readOnly ? 0 : writeDocuments(project, terms);
    await updateTaskRecord(project, id, "active", readOnly ? termFields(terms) : {});

    const session = (await callersOf(project, args)).at(-1);
    if (session !== undefined) await forgetCall(project, session, args);
    const paused: string[] = [];
    for (const left of await attach(project, session, id)) {
      if ((await findTask(project, left))?.status !== "active") continue;
      await updateTaskRecord(project, left, "paused");
      paused.push(left);
    }
    return { task: await taskFor(project, id, undefined), created, paused };
  });
}

/** Completing a task takes all of its own stages, and its dependencies and children. Dropping one takes nothing. */
export function closeTask(project: Project, task: Task, status: "completed" | "dropped"): Promise<void> {
  return withLock(project, async () => {
    if (status === "completed" && task.status !== "completed") {
      const relatives = await openRelatives(project, task);
      if (relatives.length > 0) {
        throw new Fault("governance_dependencies_incomplete", say.waitsForTasks(task.id, relatives), say.listTasks, 2);
      }
      const board = await loadBoard(project, task.id, task.type === "read_only" ? 0 : STAGES_NEEDED.reviewed);
      const open = stageWords(board.filter((state) => !isSatisfied(state.status)));
      if (open) {
        throw new Fault("governance_stage_required", say.unfinished(task.id, open), say.finishOrDrop(task.id, open), 2);
      }
    }
    await keepFinished(project, task.id);
    await updateTaskRecord(project, task.id, status);
  });
}
