import { printable, type Text } from "../../core/text.ts";

export const AGENT_STATES = [
  "SPAWNED",
  "RUNNING",
  "WAITING",
  "TIMEOUT",
  "IDLE",
  "ERROR",
  "ZOMBIE",
  "SHUTDOWN",
] as const;
export type AgentState = typeof AGENT_STATES[number];

/** An agent begins as SPAWNED. From ZOMBIE and SHUTDOWN its record can only be cleaned away. */
export const AGENT_TRANSITIONS: Readonly<Record<AgentState, readonly AgentState[]>> = {
  SPAWNED: ["RUNNING"],
  RUNNING: ["WAITING", "IDLE", "ERROR"],
  WAITING: ["RUNNING", "TIMEOUT"],
  TIMEOUT: ["SHUTDOWN"],
  IDLE: ["RUNNING", "SHUTDOWN"],
  ERROR: ["SHUTDOWN", "ZOMBIE"],
  ZOMBIE: [],
  SHUTDOWN: [],
};

interface Stateful {
  readonly state: AgentState;
  readonly since: number;
}

/** The only way in which a state changes. Throws at a step that the table does not have. */
export function moved<T extends Stateful>(agent: T, steps: readonly AgentState[], now: number): T {
  let { state } = agent;
  for (const next of steps) {
    if (!AGENT_TRANSITIONS[state].includes(next)) throw new Error(`Cannot move a subagent from ${state} to ${next}`);
    state = next;
  }
  return { ...agent, state, since: now };
}

export function isAtWork({ state }: Stateful): boolean {
  return state === "SPAWNED" || state === "RUNNING" || state === "WAITING";
}

/** Why a subagent was stopped or flagged. */
export const INTERVENTIONS = ["timeout", "orphan", "deadlock", "excessive_cost", "file_conflict"] as const;

export type InterventionType = typeof INTERVENTIONS[number];

/** `detail` is a tool's name for a deadlock, the amounts for a cost, and a path for a conflict. */
export function intervention(type: InterventionType, detail: string): Text {
  const shown = printable(detail);
  const causes: Record<InterventionType, Text> = {
    timeout: { en: `nothing was heard from it for ${shown} min`, zh: `${shown} 分钟内没有任何活动` },
    orphan: { en: "its session ended while it was running", zh: "会话已结束而它仍在运行" },
    deadlock: { en: `it repeated one identical call (${shown})`, zh: `重复了完全相同的调用（${shown}）` },
    excessive_cost: { en: `its cost is over the limit (${shown})`, zh: `费用超过上限（${shown}）` },
    file_conflict: { en: `another running subagent also writes ${shown}`, zh: `另一个运行中的子智能体也在写 ${shown}` },
  };
  return causes[type];
}
