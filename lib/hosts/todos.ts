import { itemsOf, jsonValue, valueAt } from "../core/json.ts";
import type { Project } from "../project/project.ts";
import { hostHomes } from "./settings_files.ts";

function todoOf(item: unknown, field: "subject" | "content", status: Todo["status"]): Todo[] {
  const text = valueAt(item, field);
  return typeof text === "string" ? [{ text, status }] : [];
}

/** Claude Code's tasks, or else the todo lists of its older versions and of the project. `session` is fit for a path. */
export function todosOf({ machine, root }: Project, session: string): Todo[] {
  const { disk } = machine;
  const base = hostHomes(machine).claude;
  const read = (path: string): unknown => jsonValue(disk.readText(path)?.trim() ?? "");
  const tasks = disk.list(`${base}/tasks/${session}`).filter((name) => name.endsWith(".json"))
    .sort((a, b) => parseInt(a) - parseInt(b)).flatMap((name) => {
      const task = read(`${base}/tasks/${session}/${name}`);
      const status = (["pending", "in_progress", "completed"] as const).find((one) => one === valueAt(task, "status"));
      return status ? todoOf(task, "subject", status) : [];
    });
  if (tasks.length > 0) return tasks;
  return [
    `${base}/sessions/${session}/todos.json`,
    `${base}/todos/${session}.json`,
    `${root}/.omc/todos.json`,
    `${root}/.claude/todos.json`,
  ].map(read).flatMap((list) => itemsOf(valueAt(list, "todos") ?? list)).flatMap((item) => {
    const status = valueAt(item, "status");
    if (status === "cancelled") return [];
    return todoOf(item, "content", status === "completed" || status === "in_progress" ? status : "pending");
  });
}

/** An entry of the agent's own list of things to do. */
export interface Todo {
  readonly text: string;
  readonly status: "pending" | "in_progress" | "completed";
}
