import type { Limits } from "../config.ts";
import type { Intervention, Session, Subagent } from "../stores.ts";
import { type AgentState, isAtWork, moved } from "./states.ts";

const KEPT_FINISHED = 100;
const KEPT_INTERVENTIONS = 10;
const ERROR_MINUTES = 0.5;

/** Where silence leads from each state, and after how long. */
const TIMEOUTS: Partial<Record<AgentState, { steps: readonly AgentState[]; limit?: keyof Limits }>> = {
  SPAWNED: { steps: ["RUNNING", "ERROR", "SHUTDOWN"], limit: "stale_minutes" },
  RUNNING: { steps: ["ERROR", "SHUTDOWN"], limit: "stale_minutes" },
  WAITING: { steps: ["TIMEOUT", "SHUTDOWN"], limit: "stale_minutes" },
  IDLE: { steps: ["SHUTDOWN"], limit: "idle_minutes" },
  ERROR: { steps: ["ZOMBIE"] },
};

export function spawned(identity: Pick<Subagent, "id" | "type" | "parentMode" | "meter">, now: number): Subagent {
  return { ...identity, state: "SPAWNED", startedAt: now, since: now, calls: 0, files: [], interventions: [] };
}

export function flagged(agent: Subagent, intervention: Intervention): Subagent {
  return { ...agent, interventions: [...agent.interventions, intervention].slice(-KEPT_INTERVENTIONS) };
}

/** The same agent begins a new life, with what it has spent so far. */
export function respawned(agent: Subagent, now: number): Subagent {
  return { ...agent, state: "SPAWNED", since: now, outcome: undefined, halt: undefined, streak: undefined };
}

/** It was heard from. One that was given up as stale had only been slow, in a long command or at a dialog. */
export function active(agent: Subagent, now: number): Subagent {
  if (agent.halt) return agent;
  const alive = agent.state === "SHUTDOWN" ? respawned(agent, now) : agent;
  return { ...moved(alive, alive.state === "RUNNING" ? [] : ["RUNNING"], now), outcome: undefined };
}

export function waiting(agent: Subagent, now: number): Subagent {
  return agent.halt ? agent : moved(active(agent, now), ["WAITING"], now);
}

/** A hook cannot kill a process, so from here on its calls are refused. */
export function halted(agent: Subagent, cause: Pick<Intervention, "type" | "detail">, now: number): Subagent {
  const halt: Intervention = { ...cause, action: "kill", at: now };
  return { ...flagged(moved(active(agent, now), ["ERROR"], now), halt), halt, outcome: "failed" };
}

/** Its turn has ended. Hosts do not say how it went: it failed only if we stopped it or a payload says so. */
export function stopped(agent: Subagent, success: boolean | undefined, now: number): Subagent {
  if (agent.halt) return agent.state === "ERROR" ? moved(agent, ["SHUTDOWN"], now) : agent;
  const failed = success === false;
  const ended = moved(active(agent, now), failed ? ["ERROR", "SHUTDOWN"] : ["IDLE"], now);
  return { ...ended, streak: undefined, outcome: failed ? "failed" : "completed" };
}

/** Its session has ended. */
export function abandoned(agent: Subagent, now: number): Subagent {
  const last = isAtWork(agent) ? halted(agent, { type: "orphan", detail: "" }, now) : agent;
  return last.state === "ERROR" || last.state === "IDLE" ? moved(last, ["SHUTDOWN"], now) : last;
}

export function aged(agent: Subagent, limits: Limits, now: number): Subagent {
  const timeout = TIMEOUTS[agent.state];
  if (!timeout) return agent;
  // No call can be traced to an agent without an id, so its silence means nothing.
  const minutes = timeout.limit ? limits[agent.id === undefined ? "idle_minutes" : timeout.limit] : ERROR_MINUTES;
  const at = agent.since + minutes * 60_000;
  if (now <= at) return agent;
  const later = moved(agent, timeout.steps, at);
  if (!isAtWork(agent)) return later;
  return { ...flagged(later, { type: "timeout", detail: String(minutes), action: "warn", at }), outcome: "stale" };
}

function tally(start: Session["dropped"], agents: readonly Subagent[]): Session["dropped"] {
  const finished = agents.filter(({ outcome }) => outcome !== undefined);
  const completed = finished.filter(({ outcome }) => outcome === "completed").length;
  return { completed: start.completed + completed, failed: start.failed + finished.length - completed };
}

export function totalsOf({ agents, dropped }: Session): { spawned: number; completed: number; failed: number } {
  return { spawned: agents.length + dropped.completed + dropped.failed, ...tally(dropped, agents) };
}

/** The session at `now`: every timeout applied, and only the newest finished agents listed. */
export function swept(session: Session, limits: Limits, now: number): Session {
  const agents = session.agents.map((agent) => aged(agent, limits, now));
  const old = agents.filter((agent) => !isAtWork(agent)).sort((a, b) => a.since - b.since).slice(0, -KEPT_FINISHED);
  return { ...session, agents: agents.filter((agent) => !old.includes(agent)), dropped: tally(session.dropped, old) };
}
