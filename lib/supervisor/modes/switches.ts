import type { EventOf } from "../../core/event.ts";
import * as line from "../../core/progress.ts";
import { type Reply, SILENCE } from "../../core/reply.ts";
import type { Text } from "../../core/text.ts";
import { hasAgentTeams, skillOf } from "../../hosts/agents.ts";
import { type CheckKind, checksIn, COMMIT_CHECKS } from "../../project/checks_config.ts";
import type { Project } from "../../project/project.ts";
import { withLock } from "../../project/state.ts";
import { readStore, updateStore } from "../../project/store.ts";
import * as say from "../messages.ts";
import { appendReplay } from "../replay.ts";
import { type Scene, told } from "../scene.ts";
import { MODE_STORE, type Run } from "../stores.ts";
import { keywordsIn } from "./keywords.ts";
import type { Mode } from "./mode.ts";
import { type Attendance, attended, isStale, type Request, type Start, started, without } from "./runs.ts";

/** Ends every hold, so that a host that feeds the reason back as a prompt starts nothing with it. */
export const HOLD_MARK = "[gatepost] hold=";

/** Changes the runs under the lock, and gives whatever else `change` found out. */
export function changeRuns<T extends { readonly runs?: readonly Run[] }>(
  project: Project,
  change: (runs: readonly Run[]) => T,
): Promise<T> {
  return withLock(project, async () => {
    const result = change((await readStore(project, MODE_STORE)).runs);
    const { runs } = result;
    await updateStore(project, MODE_STORE, (modes) => runs ? { ...modes, runs } : modes);
    return result;
  });
}

export async function ownRuns({ project, session }: Scene): Promise<Run[]> {
  return (await readStore(project, MODE_STORE)).runs.filter((run) => run.session === session);
}

export async function endRuns(project: Project, chosen: (run: Run) => boolean): Promise<Run[]> {
  const { ended } = await changeRuns(project, (runs) => {
    const ended = runs.filter(chosen);
    return { ended, runs: ended.length > 0 ? without(runs, ended) : undefined };
  });
  return ended.filter(({ linked }) => !linked);
}

export function startMode(project: Project, request: Request, now: number): Promise<Start> {
  return changeRuns(project, (runs) => started(runs, request, now));
}

/** What the agent is told when it gets a mode. */
export function briefing(project: Project, mode: Mode): Text[] {
  const unbacked = mode === "ralph" && checksOf(project).length === 0;
  return [line.running(mode, say.GUIDANCE[mode]), ...unbacked ? [line.failed(mode, say.noChecks, say.addChecks)] : []];
}

export function checksOf({ config }: Project): CheckKind[] {
  return COMMIT_CHECKS.filter((kind) => checksIn(config, [kind]).length > 0);
}

export function staleWarnings(stale: readonly Run[]): Text[] {
  return stale.filter(({ linked }) => !linked).map(({ mode }) => say.expired(mode));
}

/** Ends the modes that have gone stale, and gives a warning for each. */
export async function endStaleRuns(project: Project, now: number): Promise<Text[]> {
  return staleWarnings(await endRuns(project, (run) => isStale(run, now)));
}

/** Run before each event's own handler. Takes the lock only when something changes. */
export async function attend(scene: Scene): Promise<Reply> {
  const { project, session, now } = scene;
  const { runs } = await readStore(project, MODE_STORE);
  const look = (present: readonly Run[]): Attendance => attended(present, session, now);
  if (look(runs).runs === runs) return SILENCE;
  const { stale, taken } = await changeRuns(project, look);
  const context = taken.filter(({ linked }) => !linked)
    .flatMap(({ mode, task }) => [...briefing(project, mode), ...task ? [say.task(task)] : []]);
  return told(scene, context, staleWarnings(stale));
}

async function startModes(scene: Scene, modes: readonly Mode[], task: string, restart: boolean): Promise<Reply> {
  const { project, session, now } = scene;
  const lines: Text[] = [];
  for (const mode of modes) {
    const start = await startMode(project, { mode, session, task, restart }, now);
    if (start.kind === "excluded") {
      const { by } = start;
      lines.push(line.failed(mode, say.excluded(mode, by.mode), say.stopFirst(by.mode, by.session)));
    } else lines.push(...staleWarnings(start.stale), ...briefing(project, mode));
    appendReplay(scene, { event: restart ? "keyword_detected" : "skill_invoked", mode, reason: start.kind });
  }
  return told(scene, lines, lines);
}

export async function onPrompt({ prompt, notification }: EventOf<"prompt">, scene: Scene): Promise<Reply | undefined> {
  if (notification || prompt.includes(`\n${HOLD_MARK}`)) return undefined;
  const asked = keywordsIn(prompt, hasAgentTeams(scene.project.machine));
  if (asked !== "cancel") return await startModes(scene, asked, prompt, true);
  const ended = await endRuns(scene.project, (run) => run.session === scene.session);
  for (const { mode } of ended) appendReplay(scene, { event: "mode_change", mode, reason: "cancelled" });
  const lines = ended.map(({ mode }) => line.done(mode, say.cancelled));
  return told(scene, lines, lines);
}

export async function onSkill({ tool, agent }: EventOf<"pre-tool">, scene: Scene): Promise<Reply | undefined> {
  const skill = agent ? undefined : skillOf(tool);
  return skill?.name === "ralph" ? await startModes(scene, ["ralph"], skill.args, false) : undefined;
}
