import type { Project } from "../../project/project.ts";
import { WORK } from "../../project/state.ts";
import { readStore, type Texts, textStore, updateStore } from "../../project/store.ts";
import { type Task, TASK_STATUSES } from "./documents/terms.ts";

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

const DEFAULT = "default";
const KEPT_SESSIONS = 50;

/** Task ids, by session and for the default, with the latest last. */
const ATTACHMENTS = textStore(`${WORK}/attachments.json`);

function keyOf(session: string | undefined): string {
  return session === undefined ? DEFAULT : `session ${session}`;
}

/** The session's own task, then the default one, as far as there are any. */
export async function attachedTasks(project: Project, session: string | undefined): Promise<string[]> {
  const stored = await readStore(project, ATTACHMENTS);
  return [stored[keyOf(session)], stored[DEFAULT]].filter((id) => id !== undefined);
}

/** Every session that has a task of its own, the latest last. */
export async function attachedSessions(project: Project): Promise<{ session: string; task: string }[]> {
  const own = Object.entries(await readStore(project, ATTACHMENTS)).filter(([key]) => key !== DEFAULT);
  return own.map(([key, task = ""]) => ({ session: key.slice(keyOf("").length), task }));
}

/** Attaches a session to a task or, given none, makes it the default. Gives the tasks that nobody is left on. */
export async function attach(project: Project, session: string | undefined, task: string): Promise<string[]> {
  const key = keyOf(session);
  let before: (string | undefined)[] = [];
  const after = await updateStore(project, ATTACHMENTS, (stored) => {
    before = Object.values(stored);
    const others = Object.entries(stored).filter(([name]) => name !== key && name !== DEFAULT).slice(-KEPT_SESSIONS);
    return { [DEFAULT]: stored[DEFAULT], ...Object.fromEntries(others), [key]: task };
  });
  return [...new Set(before)].filter((id) => id !== undefined).filter((id) => !Object.values(after).includes(id));
}
