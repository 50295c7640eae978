import type { Project } from "../model/project.ts";
import { type Task, TASK_STATUSES } from "../model/task.ts";
import { WORK } from "./location.ts";
import { readStore, updateStore } from "./store.ts";
import { type Texts, textStore } from "./text_store.ts";

const FOLDER = `${WORK}/tasks`;

/**
 * What the documents do not say about a task. A sandboxed agent can write this, so it holds nothing that an approval
 * rests on: the task's terms are in its requirements document.
 */
export interface TaskRecord extends Pick<Task, "status" | "createdAt" | "updatedAt"> {
  /** A read-only task has no documents, so its terms are kept here, as the fields that they would be. */
  readonly readOnly?: Texts;
}

export async function readTaskRecord(project: Project, id: string): Promise<TaskRecord | undefined> {
  const { status: word, createdAt = "", updatedAt = "", ...terms } = await readStore(
    project,
    textStore(`${FOLDER}/${id}.json`),
  );
  const status = TASK_STATUSES.find((name) => name === word);
  return status && { status, createdAt, updatedAt, readOnly: terms.type === "read_only" ? terms : undefined };
}

/** Sets a task's status and, if `terms` are given, the terms that are kept here. */
export async function updateTaskRecord(
  project: Project,
  id: string,
  status: Task["status"],
  terms?: Texts,
): Promise<void> {
  const now = new Date().toISOString();
  await updateStore(project, textStore(`${FOLDER}/${id}.json`), (stored) => ({
    ...terms ?? stored,
    status,
    createdAt: stored.createdAt ?? now,
    updatedAt: now,
  }));
}

export function recordedTaskIds({ machine, stateDir }: Project): string[] {
  return machine.disk.list(`${stateDir}/${FOLDER}`).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
}
