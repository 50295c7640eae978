import { Fault } from "../../core/fault.ts";
import type { Limits } from "../config.ts";
import * as say from "../messages.ts";
import type { Run } from "../stores.ts";
import { AUTOPILOT_PHASES, type Mode } from "./mode.ts";
import { inPhase } from "./phases.ts";
import { isKept, without } from "./runs.ts";

/** An agent reaches its own session's modes and those of no session; a person reaches all. */
function reaches(session: string | undefined, run: Run): boolean {
  return session === undefined || run.session === undefined || run.session === session;
}

export function stopping(
  runs: readonly Run[],
  { mode, session, keep }: { readonly mode?: Mode; readonly session?: string; readonly keep: boolean },
  now: number,
): { runs: Run[]; ended: Run[] } {
  const ended = runs.filter((run) => reaches(session, run) && (mode ? run.mode === mode : !run.linked));
  const kept = ended.filter((run) => keep && run.mode === "team")
    .map((run): Run => ({ ...run, session: undefined, phase: "cancelled", checkedAt: now }));
  return { runs: [...without(runs, ended), ...kept], ended };
}

export interface Move extends Pick<Run, "session" | "plan" | "tasks"> {
  readonly phase: string;
}

/** Moves a team or an autopilot to the phase that a command names. A last phase ends the mode. */
export function movedOn(runs: readonly Run[], move: Move, limits: Limits, now: number): { runs: Run[]; run: Run } {
  const modes: readonly Mode[] = AUTOPILOT_PHASES.some((name) => name === move.phase)
    ? ["autopilot"]
    : move.phase === "complete"
    ? ["team", "autopilot"]
    : ["team"];
  const reached = modes.map((mode) => runs.filter((run) => run.mode === mode && reaches(move.session, run)));
  const working = reached.map((some) => some.filter((run) => !isKept(run))).find((some) => some.length > 0) ?? [];
  if (working.length > 1) throw new Fault("usage", say.whichSession(working.flatMap(({ session }) => session ?? [])));
  const before = working[0] ?? reached.flat().at(-1);
  if (!before) throw new Fault("mode_inactive", say.notActive(modes.join(" / ")), say.seeModes);

  const { session = before.session, plan = before.plan, tasks = before.tasks } = move;
  const run = inPhase({ ...before, session, plan, tasks }, move.phase, limits, now);
  if (run.phase === "complete") return { run, runs: without(runs, [before]) };
  if (run.phase !== "failed" && run.phase !== "cancelled") {
    return { run, runs: runs.map((one) => one === before ? run : one) };
  }
  // A team that gives up takes its ralph with it. One that calls itself complete does not: that needs the checks.
  const ralph = runs.filter((one) => one.mode === "ralph" && one.session === before.session);
  return { run, runs: without(runs, [before, ...ralph]) };
}
