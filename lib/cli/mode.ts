import { Fault } from "../model/fault.ts";
import { notOneOf } from "../model/messages/cli.ts";
import * as say from "../model/messages/modes.ts";
import * as line from "../model/messages/progress_line.ts";
import { type Mode, MODES, validateMode } from "../model/mode.ts";
import { pathWithin, realPath } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import { limitsOf } from "../model/supervisor_config.ts";
import { joinText, type Text } from "../model/text.ts";
import { readStore } from "../state/store.ts";
import { takeCaller } from "../supervisor/modes/callers.ts";
import { type Move, movedOn, stopping } from "../supervisor/modes/orders.ts";
import { isStale, progressOf } from "../supervisor/modes/runs.ts";
import { briefing, changeRuns, endRuns, staleWarnings, startMode } from "../supervisor/modes/switches.ts";
import { MODE_STORE, type Run, sessionName } from "../supervisor/stores.ts";
import type { Command, Invocation } from "./command.ts";
import { oneOf, required } from "./usage.ts";

const ACTIONS = ["start", "stop", "status", "phase"] as const;

/** Does its work for a session, or for a person when there is none, and gives the lines to print. */
type Order = (project: Project, session: string | undefined, now: number) => Promise<Text[]>;

function modeOf(given: string | undefined): Mode {
  const name = required("MODE", given);
  if (!validateMode(name)) throw new Fault("usage", notOneOf("MODE", name, MODES));
  return name;
}

function start({ args: [, name, ...task] }: Invocation): Order {
  const mode = modeOf(name);
  return async (project, session, now) => {
    const result = await startMode(project, { mode, session, task: task.join(" "), restart: false }, now);
    if (result.kind === "excluded") {
      const { by } = result;
      throw new Fault("mode_excluded", say.excluded(mode, by.mode), say.stopFirst(by.mode, by.session), 2);
    }
    const waiting = result.runs.filter((run) => run.mode === mode && run.session === undefined && !session);
    const limits = limitsOf(project.config.supervisor);
    return [
      ...staleWarnings(result.stale),
      ...briefing(project, mode),
      ...waiting.map((run) => progressOf(run, limits)),
    ];
  };
}

function stop({ args: [, name], flag }: Invocation): Order {
  const mode = name === undefined ? undefined : modeOf(name);
  return async (project, session, now) => {
    const { ended } = await changeRuns(project, (runs) => stopping(runs, { mode, session, keep: flag("keep") }, now));
    if (ended.length === 0) return [mode ? say.notActive(mode) : say.noModes];
    return ended.map((run) =>
      line.done(run.mode, flag("keep") && run.mode === "team" ? say.keptForResume : say.cancelled)
    );
  };
}

function tasksOf(given: string | undefined): Move["tasks"] {
  if (given === undefined) return undefined;
  const [, done, total] = /^(\d{1,6})\/(\d{1,6})$/.exec(given) ?? [];
  if (total === undefined) throw new Fault("usage", say.badTasks);
  return { done: Number(done), total: Number(total) };
}

function planOf({ machine, root }: Project, given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  const path = realPath(machine, machine.cwd, given);
  if (machine.disk.kind(path) !== "file") throw new Fault("usage", say.noPlanFile(given));
  return pathWithin(machine.platform, root, path) ?? path;
}

function phase({ args: [, name], value, project: projectOf }: Invocation): Order {
  const move = {
    phase: required("PHASE", name),
    tasks: tasksOf(value("tasks")),
    plan: planOf(projectOf(), value("plan")),
  };
  return async (project, session, now) => {
    const limits = limitsOf(project.config.supervisor);
    const { run } = await changeRuns(project, (runs) => movedOn(runs, { ...move, session }, limits, now));
    if (run.phase === "complete") return [line.done(run.mode, say.allPhasesDone)];
    if (run.phase === "cancelled") return [line.done(run.mode, say.cancelled)];
    if (run.phase === "failed") return [line.failed(run.mode, say.teamFailed, say.afterLimit("team_fixes"))];
    return [progressOf(run, limits)];
  };
}

function described(project: Project, runs: readonly Run[]): Text[] {
  const limits = limitsOf(project.config.supervisor);
  const lines = runs.filter(({ linked }) => !linked).map((run) =>
    joinText([
      progressOf(run, limits),
      ...run.session ? [say.inSession(run.session)] : [],
      ...run.task ? [say.task(run.task)] : [],
    ], "\n  ")
  );
  return lines.length > 0 ? lines : [say.noModes];
}

export const command: Command = {
  args: "<action> [...words]",
  summary: say.summary,
  options: {
    "--session <id>": say.sessionOption,
    "--keep": say.keepOption,
    "--plan <path>": say.planOption,
    "--tasks <count>": say.tasksOption,
  },
  reports: true,
  examples: [
    "gatepost mode start ralph 'make the parser tests pass'",
    "gatepost mode status",
    "gatepost mode phase team-exec --plan docs/plan.md",
    "gatepost mode stop",
  ],
  async run(invocation: Invocation): Promise<number> {
    const { args, value } = invocation;
    const action = oneOf("ACTION", args[0], ACTIONS);
    // Every word is checked before any file is touched.
    const order = action === "status" ? undefined : { start, stop, phase }[action](invocation);
    const named = value("session");
    if (named !== undefined) sessionName(named);
    const project = invocation.project();
    if (!project.config.supervisor) {
      if (order) throw new Fault("supervisor_off", say.supervisorOff, say.switchOn);
      invocation.report({ enabled: false, modes: [] }, [say.supervisorOff, say.switchOn]);
      return 0;
    }

    const now = Date.now();
    const warnings = staleWarnings(await endRuns(project, (run) => isStale(run, now)));
    const lines = await order?.(project, named ?? await takeCaller(project, args, now), now);
    const runs = (await readStore(project, MODE_STORE)).runs.filter((run) => !named || run.session === named);
    const modes = runs.map(({ mode, session = null, round, phase, linked = false, task, startedAt }) => (
      { mode, session, round, phase, linked, task, startedAt: new Date(startedAt).toISOString() }
    ));
    invocation.report({ enabled: true, modes }, [...warnings, ...lines ?? described(project, runs)]);
    return 0;
  },
};
