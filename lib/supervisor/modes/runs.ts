import { Fault } from "../../core/fault.ts";
import * as line from "../../core/progress.ts";
import { type Text, verbatim } from "../../core/text.ts";
import type { Limits } from "../config.ts";
import * as say from "../messages.ts";
import { KEEP_MS, type Run } from "../stores.ts";
import { AUTOPILOT_PHASES, type Mode } from "./mode.ts";
import { inPhase } from "./phases.ts";

/** How long a mode may go unheard and still act. */
export const QUIET_MINUTES = 120;
/** How long it may go unheard and still exclude another mode, or wait for a session. */
const MARKER_MINUTES = 60;

const TASK_CHARS = 2000;

/** The modes that hold a Stop, highest priority first. Only they keep their task, to repeat it. */
const LOOPS = ["ralph", "autopilot", "ultrawork"] as const;
export type Loop = typeof LOOPS[number];

const EXCLUSIONS: readonly { readonly modes: readonly Mode[]; readonly within: "project" | "session" }[] = [
  { modes: ["autopilot", "ultrapilot", "pipeline"], within: "project" },
  { modes: ["ralph", "ultraqa"], within: "session" },
];

const FIRST_PHASE: Partial<Record<Mode, Run["phase"]>> = { autopilot: "expansion", team: "team-plan" };

function isLoop(mode: Mode): mode is Loop {
  return LOOPS.some((loop) => loop === mode);
}

/** A team that was cancelled and kept belongs to no session and does nothing until it is resumed. */
function isKept(run: Run): boolean {
  return run.phase === "cancelled";
}

function unheardFor(run: Run, minutes: number, now: number): boolean {
  return now - run.checkedAt > minutes * 60_000;
}

export function isStale(run: Run, now: number): boolean {
  if (isKept(run)) return now - run.checkedAt > KEEP_MS;
  return unheardFor(run, run.session === undefined ? MARKER_MINUTES : QUIET_MINUTES, now);
}

/** `runs` without `ended`, and without the ultrawork that an ended ralph brought along. */
export function without(runs: readonly Run[], ended: readonly Run[]): Run[] {
  const linked = (run: Run): boolean =>
    run.linked === true && ended.some(({ mode, session }) => mode === "ralph" && session === run.session);
  return runs.filter((run) => !ended.includes(run) && !linked(run));
}

export interface Request {
  readonly mode: Mode;
  readonly session: string | undefined;
  readonly task: string;
  /** Only a prompt sets an active mode back to its first round, or an agent could keep its own loop going for ever. */
  readonly restart: boolean;
}

export type Start =
  | { readonly kind: "excluded"; readonly by: Run; readonly runs?: undefined }
  | { readonly kind: "started"; readonly runs: readonly Run[]; readonly stale: readonly Run[] };

function rivalsOf(runs: readonly Run[], mode: Mode, session: string | undefined): Run[] {
  return runs.filter((run) =>
    run.mode !== mode &&
    EXCLUSIONS.some(({ modes, within }) =>
      modes.includes(mode) && modes.includes(run.mode) && (within === "project" || run.session === session)
    )
  );
}

export function started(runs: readonly Run[], { mode, session, task, restart }: Request, now: number): Start {
  const own = runs.find((run) => run.mode === mode && run.session === session && !isKept(run));
  const kept = isLoop(mode) ? task.trim().slice(0, TASK_CHARS) : "";
  if (own && (!restart || own.linked)) {
    const renamed = { ...own, task: kept || own.task, checkedAt: now };
    return { kind: "started", runs: runs.map((run) => run === own ? renamed : run), stale: [] };
  }
  const rivals = rivalsOf(runs, mode, session);
  const by = rivals.find((run) => !unheardFor(run, MARKER_MINUTES, now));
  if (by) return { kind: "excluded", by };

  const base = { session, startedAt: now, checkedAt: now };
  const added: Run[] = [{ ...base, mode, task: kept, round: mode === "ultrawork" ? 0 : 1, phase: FIRST_PHASE[mode] }];
  if (mode === "ralph") added.push({ ...base, mode: "ultrawork", task: "", round: 0, linked: true });
  const replaced = runs.filter((run) => added.some((one) => one.mode === run.mode) && run.session === session);
  return { kind: "started", runs: [...without(runs, [...rivals, ...replaced]), ...added], stale: rivals };
}

export interface Attendance {
  /** The same list as before, when nothing changed. */
  readonly runs: readonly Run[];
  readonly stale: readonly Run[];
  readonly taken: readonly Run[];
}

/** A session has acted: stale modes end, its own count as heard from, and it takes those that a person started. */
export function attended(runs: readonly Run[], session: string, now: number): Attendance {
  const stale = runs.filter((run) => isStale(run, now));
  const live = without(runs, stale);
  const free = live.filter((run) => run.session === undefined && !isKept(run));
  const taken = free.some(({ mode }) => rivalsOf(live, mode, session).length > 0) ? [] : free;
  const own = live.filter((run) => run.session === session);
  // A write on every call would cost each one a sync.
  if (stale.length + taken.length === 0 && !own.some((run) => unheardFor(run, 1, now))) return { runs, stale, taken };
  const next = live.filter((run) => !(own.includes(run) && taken.some(({ mode }) => mode === run.mode)))
    .map((run) => own.includes(run) || taken.includes(run) ? { ...run, session, checkedAt: now } : run);
  return { runs: next, stale, taken };
}

/** Where a run stands, as one progress line. */
export function progressOf(run: Run, limits: Limits): Text {
  if (isKept(run)) return line.waiting(run.mode, say.keptForResume, KEEP_MS / 60_000);
  if (run.session === undefined) return line.waiting(run.mode, say.nextSession(run.phase), MARKER_MINUTES);
  if (isLoop(run.mode)) return line.running(run.mode, say.round(run.round, limits[run.mode], run.phase));
  return line.running(run.mode, run.phase ? verbatim(run.phase) : say.GUIDANCE[run.mode]);
}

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
