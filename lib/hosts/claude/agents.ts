import { basename, dirname } from "pathe";
import { itemsOf, jsonValue, valueAt } from "../../core/json.ts";
import { type AgentTraits, type Site, stringAt, type Todo, tokenCounter, type UsageSample } from "../host.ts";

function todoOf(item: unknown, field: "subject" | "content", status: Todo["status"]): Todo[] {
  const text = valueAt(item, field);
  return typeof text === "string" ? [{ text, status }] : [];
}

/** Claude Code's tasks, or else the todo lists of its older versions and of the project. */
function todos({ machine: { disk }, root, home }: Site, session: string): Todo[] {
  const read = (path: string): unknown => jsonValue(disk.readText(path)?.trim() ?? "");
  const tasks = disk.list(`${home}/tasks/${session}`).filter((name) => name.endsWith(".json"))
    .sort((a, b) => parseInt(a) - parseInt(b)).flatMap((name) => {
      const task = read(`${home}/tasks/${session}/${name}`);
      const status = (["pending", "in_progress", "completed"] as const).find((one) => one === valueAt(task, "status"));
      return status ? todoOf(task, "subject", status) : [];
    });
  if (tasks.length > 0) return tasks;
  return [
    `${home}/sessions/${session}/todos.json`,
    `${home}/todos/${session}.json`,
    `${root}/.omc/todos.json`,
    `${root}/.claude/todos.json`,
  ].map(read).flatMap((list) => itemsOf(valueAt(list, "todos") ?? list)).flatMap((item) => {
    const status = valueAt(item, "status");
    if (status === "cancelled") return [];
    return todoOf(item, "content", status === "completed" || status === "in_progress" ? status : "pending");
  });
}

/** One row for each block of a reply, all with that reply's id and its usage so far. */
function usageIn(row: unknown): UsageSample[] {
  const usage = valueAt(row, "message", "usage");
  const model = stringAt(row, "message", "model");
  // The host's own error messages are rows of a model named <synthetic>.
  if (valueAt(row, "type") !== "assistant" || !usage || model === "<synthetic>") return [];
  const count = tokenCounter(usage);
  const tokens = {
    input: count("input_tokens"),
    output: count("output_tokens"),
    cache_read: count("cache_read_input_tokens"),
    cache_write: count("cache_creation_input_tokens"),
  };
  return [{ key: stringAt(row, "message", "id") ?? crypto.randomUUID(), model, tokens }];
}

export const CLAUDE_AGENTS: AgentTraits = {
  polling: "TaskOutput BashOutput TaskList TaskGet ListAgents McpTaskCheck Monitor",
  jobOutput: /[/\\]tasks[/\\]\w+\.output\b/,
  skill: ["Skill", "skill"],
  teams: "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS",
  todos,
  transcripts: {
    // An event names the parent's transcript until the subagent stops.
    ofAgent: (path, agent) => `${dirname(path)}/${basename(path, ".jsonl")}/subagents/agent-${agent}.jsonl`,
    hint: /"usage"/,
    usage: () => usageIn,
  },
};
