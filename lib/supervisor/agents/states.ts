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
