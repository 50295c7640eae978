import { FEATURES_FOLDER } from "../documents/stages/location.ts";
import { migrateFirst, resumeFirst } from "../model/messages/gates.ts";
import type { Project } from "../model/project.ts";
import type { Text } from "../model/text.ts";
import { LEGACY_STATE } from "../state/project.ts";
import { isOpen, listTasks } from "./tasks.ts";

const MOST_TASKS = 3;

/** What a session with no task should consider before it starts a new one: older documents, or unfinished work. */
export async function unboundAdvice(project: Project): Promise<Text | undefined> {
  const { root, machine: { disk } } = project;
  if (disk.kind(`${root}/${LEGACY_STATE}`) === "file" && disk.kind(`${root}/${FEATURES_FOLDER}`) === "missing") {
    return migrateFirst;
  }
  const open = (await listTasks(project)).filter((task) => isOpen(task) && task.type !== "read_only");
  const newest = open.toSorted((a, b) => Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt));
  return open.length > 0 ? resumeFirst(newest.slice(0, MOST_TASKS).map(({ id }) => id)) : undefined;
}
