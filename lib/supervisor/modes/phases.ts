import { Fault } from "../../core/fault.ts";
import type { Text } from "../../core/text.ts";
import type { Limits } from "../config.ts";
import * as say from "../messages.ts";
import type { Run } from "../stores.ts";
import { AUTOPILOT_PHASES, type AutopilotPhase, type TeamPhase } from "./mode.ts";

/** A cancelled team is there to resume only if it was stopped with `--keep`. */
export const TEAM_TRANSITIONS: Readonly<Record<TeamPhase, readonly TeamPhase[]>> = {
  "team-plan": ["team-prd", "cancelled"],
  "team-prd": ["team-exec", "cancelled"],
  "team-exec": ["team-verify", "cancelled"],
  "team-verify": ["team-fix", "complete", "failed", "cancelled"],
  "team-fix": ["team-exec", "team-verify", "complete", "failed", "cancelled"],
  complete: [],
  failed: [],
  cancelled: ["team-plan", "team-exec"],
};

export function signalOf(phase: AutopilotPhase): string {
  return `${phase.toUpperCase()}_COMPLETE`;
}

function phasesFrom(phase: Run["phase"]): readonly AutopilotPhase[] {
  return AUTOPILOT_PHASES.slice(AUTOPILOT_PHASES.findIndex((name) => name === phase));
}

/** The first phase of autopilot, from the present one on, whose signal the agent has not given. */
export function phaseAfter(run: Run, said: readonly string[]): AutopilotPhase | "complete" {
  const signals = new Set(said.flatMap((text) => text.match(/\b[A-Z]+_COMPLETE\b/g) ?? []));
  return phasesFrom(run.phase).find((phase) => !signals.has(signalOf(phase))) ?? "complete";
}

function successors({ mode, phase }: Run): readonly NonNullable<Run["phase"]>[] {
  if (mode === "autopilot") return [phasesFrom(phase)[1] ?? "complete"];
  return Object.entries(TEAM_TRANSITIONS).find(([from]) => from === phase)?.[1] ?? [];
}

/** A team or autopilot in its next phase, or a refusal. One fix too many leads to `failed` instead. */
export function inPhase(run: Run, wanted: string, limits: Limits, now: number): Run {
  const refusal = (text: Text): Fault => new Fault("mode_phase_refused", text, say.seeModes, 2);
  const choices = successors(run);
  const phase = choices.find((name) => name === wanted);
  if (!phase) throw refusal(say.illegalPhase(String(run.phase), wanted, choices));
  if (phase === "team-exec" && !run.plan) throw refusal(say.needsPlan);
  const { done, total } = run.tasks ?? { done: 0, total: 0 };
  if (phase === "team-verify" && !(total > 0 && done >= total)) throw refusal(say.needsTasks);
  const fixes = (run.fixes ?? 0) + (phase === "team-fix" ? 1 : 0);
  return { ...run, fixes, phase: phase === "team-fix" && fixes > limits.team_fixes ? "failed" : phase, checkedAt: now };
}
