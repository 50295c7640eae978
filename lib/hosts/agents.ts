import type { ToolUse } from "../core/event.ts";
import type { Machine } from "../core/machine.ts";
import type { Project } from "../project/project.ts";
import { namesIn, siteOf, type Todo } from "./host.ts";
import { hostNamed, HOSTS } from "./registry.ts";

const TRAITS = HOSTS.map(({ agents = {} }) => agents);

const ASKING = ["ask ", "use ", "delegate to ", "问", "问 ", "用", "用 "];

/** Other vendors' models, reached as read-only MCP tools. */
export const ADVISERS = HOSTS.flatMap(({ name, agents: { adviser } = {} }) =>
  adviser
    ? {
      target: `ask_${name}`,
      route: "mcp" as const,
      keywords: [...adviser.names.flatMap((called) => ASKING.map((verb) => verb + called)), ...adviser.keywords],
    }
    : []
);

export function givesAgentIds(host: string): boolean {
  return !hostNamed(host)?.agents?.anonymous;
}

export function hasAgentTeams({ env }: Machine): boolean {
  return TRAITS.some(({ teams }) => teams && /^(?:1|true)$/i.test(env(teams) ?? ""));
}

export function isPollingTool({ name, input }: ToolUse): boolean {
  const target = input?.file_path ?? input?.command;
  return TRAITS.some(({ polling, jobOutput }) =>
    namesIn(polling).includes(name) || (typeof target === "string" && jobOutput?.test(target))
  );
}

/** The name is given without the `plugin:` in front of it. */
export function skillOf({ name, input }: ToolUse): { name: string; args: string } | undefined {
  const key = TRAITS.find(({ skill }) => skill?.[0] === name)?.skill?.[1];
  const skill = key === undefined ? undefined : input?.[key];
  if (typeof skill !== "string") return undefined;
  return {
    name: skill.slice(skill.lastIndexOf(":") + 1).toLowerCase(),
    args: typeof input?.args === "string" ? input.args : "",
  };
}

/** `session` is fit for a path. */
export function todosOf(project: Project, session: string): Todo[] {
  return HOSTS.flatMap((host) => host.agents?.todos?.(siteOf(host, project), session) ?? []);
}
