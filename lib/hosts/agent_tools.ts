import type { ToolUse } from "../core/event.ts";
import type { Machine } from "../core/machine.ts";
import type { HostName } from "./adapter.ts";

/** The file in which a project tells its agents what its skills are triggered by. */
export const INSTRUCTIONS_FILE = "CLAUDE.md";

/** Their subagents' calls look the same as the parent's. */
const WITHOUT_AGENT_IDS: readonly string[] = ["kimi", "gemini"] satisfies HostName[];

const POLLING_TOOLS = `TaskOutput BashOutput TaskList TaskGet ListAgents McpTaskCheck Monitor WaitFor wait wait_agent
  collaborationwait_agent collaborationlist_agents clocksleep clockcurr_time`;

export function givesAgentIds(host: string): boolean {
  return !WITHOUT_AGENT_IDS.includes(host);
}

export function hasAgentTeams({ env }: Machine): boolean {
  return /^(?:1|true)$/i.test(env("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS") ?? "");
}

/** Claude Code also keeps each background job's output in a file, which agents read to see how it is going. */
export function isPollingTool({ name, input }: ToolUse): boolean {
  const target = input?.file_path ?? input?.command;
  return POLLING_TOOLS.split(/\s+/).includes(name) ||
    (typeof target === "string" && /[/\\]tasks[/\\]\w+\.output\b/.test(target));
}

/** The name is given without the `plugin:` in front of it. */
export function skillOf({ name, input }: ToolUse): { name: string; args: string } | undefined {
  const skill = name === "Skill" ? input?.skill : name === "activate_skill" ? input?.name : undefined;
  if (typeof skill !== "string") return undefined;
  return {
    name: skill.slice(skill.lastIndexOf(":") + 1).toLowerCase(),
    args: typeof input?.args === "string" ? input.args : "",
  };
}
