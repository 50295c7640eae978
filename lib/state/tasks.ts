import * as z from "zod/mini";
import type { Project } from "../model/project.ts";
import { type Task, TASK_STATUSES } from "../model/task.ts";
import { WORK } from "./location.ts";
import { readStore, type Store, updateStore } from "./store.ts";

const FOLDER = `${WORK}/tasks`;

/**
 * What the documents do not say about a task. A sandboxed agent can write this, so it holds nothing that an approval
 * rests on: the task's terms are in its requirements document.
 */
export interface TaskRecord extends Pick<Task, "status" | "createdAt" | "updatedAt"> {
  /** A read-only task has no documents, so its terms are kept here, as the fields that they would be. */
  readonly readOnly?: Readonly<Record<string, string | undefined>>;
}

function storeOf(id: string): Store<{ readonly task?: TaskRecord }> {
  const schema = (): z.ZodMiniType<{ task?: TaskRecord }> => {
    const text = z.string();
    const readOnly = z.optional(z.record(text, text));
    const task = z.object({ status: z.enum(TASK_STATUSES), createdAt: text, updatedAt: text, readOnly });
    return z.object({ task });
  };
  return { file: `${FOLDER}/${id}.json`, empty: {}, schema };
}

export async function readTaskRecord(project: Project, id: string): Promise<TaskRecord | undefined> {
  return (await readStore(project, storeOf(id))).task;
}

export async function updateTaskRecord(
  project: Project,
  id: string,
  change: Pick<TaskRecord, "status" | "readOnly">,
): Promise<void> {
  const now = new Date().toISOString();
  await updateStore(project, storeOf(id), ({ task }) => ({
    task: { createdAt: now, ...task, ...change, updatedAt: now },
  }));
}

export function recordedTaskIds({ machine, stateDir }: Project): string[] {
  return machine.disk.list(`${stateDir}/${FOLDER}`).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
}
