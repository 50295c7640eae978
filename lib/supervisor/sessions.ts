import { isAbsent } from "../core/disk.ts";
import type { EventOf } from "../core/event.ts";
import { removeFile } from "../core/files.ts";
import { todosOf } from "../hosts/agents.ts";
import type { Todo } from "../hosts/host.ts";
import type { Project } from "../project/project.ts";
import { makeStateDir } from "../project/state.ts";
import { readStore, updateStore } from "../project/store.ts";
import { abandoned, swept } from "./agents/lifecycle.ts";
import { report } from "./agents/tracking.ts";
import * as say from "./messages.ts";
import { isStale, progressOf } from "./modes/runs.ts";
import { endRuns, ownRuns, staleWarnings } from "./modes/switches.ts";
import { REPLAYS } from "./replay.ts";
import type { Answer, Scene } from "./scene.ts";
import { CHECKPOINTS, checkpointStore, FOLDER, KEEP_MS, MODE_STORE, SESSIONS, sessionStore } from "./stores.ts";

const FOLDERS = [FOLDER, SESSIONS, CHECKPOINTS, REPLAYS];

/** Deletes the files that nothing has written for a week. Modes have a lifetime of their own. */
function expireFiles({ stateDir, machine }: Project, now: number): void {
  const paths = FOLDERS.flatMap((folder) =>
    machine.disk.list(`${stateDir}/${folder}`).map((name) => `${folder}/${name}`)
  );
  for (const path of paths.filter((one) => one !== MODE_STORE.file)) {
    try {
      const { isFile, mtime } = Deno.lstatSync(`${stateDir}/${path}`);
      if (isFile && now - Number(mtime) > KEEP_MS) removeFile(`${stateDir}/${path}`);
    } catch (error) {
      if (!isAbsent(error)) throw error;
    }
  }
}

/** Keeps the session's record up to date with the modes that it runs, and gives the time at which it began. */
export async function noteSession(
  project: Project,
  { session, host }: { readonly session: string; readonly host: string | undefined },
  now: number,
): Promise<number> {
  const store = sessionStore(session);
  const { startedAt, modesUsed } = await readStore(project, store);
  const unnoted = (await readStore(project, MODE_STORE)).runs
    .filter((run) => run.session === session && !modesUsed.includes(run.mode)).map(({ mode }) => mode);
  if (startedAt !== undefined && unnoted.length === 0) return startedAt;
  // Not every host has an event for maintenance, or always sends one at the end of a session.
  if (startedAt === undefined) expireFiles(project, now);
  const noted = await updateStore(project, store, (stored) => ({
    ...stored,
    host,
    startedAt: stored.startedAt ?? now,
    modesUsed: [...new Set([...stored.modesUsed, ...unnoted])],
  }));
  return noted.startedAt ?? now;
}

function countOf(todos: readonly Todo[], ...statuses: readonly Todo["status"][]): number {
  return todos.filter(({ status }) => statuses.includes(status)).length;
}

export async function onSessionStart(scene: Scene): Promise<Answer> {
  const { project, session, limits } = scene;
  await updateStore(
    project,
    sessionStore(session),
    (stored) => stored.ended ? { ...stored, ended: undefined } : stored,
  );
  const context = (await ownRuns(scene)).filter(({ linked }) => !linked)
    .flatMap((run) => [progressOf(run, limits), ...run.task ? [say.task(run.task)] : []]);
  const open = todosOf(project, session).filter(({ status }) => status !== "completed");
  if (open[0]) context.push(say.todosLeft(open.length, open[0].text.slice(0, 200)));
  return { kind: "pass", context };
}

export async function onSessionEnd({ reason }: EventOf<"session-end">, scene: Scene): Promise<undefined> {
  const { project, session, limits, now } = scene;
  await endRuns(project, (run) => run.session === session);
  const { agents } = await updateStore(project, sessionStore(session), (stored) => {
    const present = swept(stored, limits, now);
    // One host sends this event three times.
    const ended = stored.ended ?? { at: now, reason: reason?.slice(0, 100) };
    return { ...present, ended, todoHolds: 0, agents: present.agents.map((agent) => abandoned(agent, now)) };
  });
  for (const { id, halt } of agents) if (halt?.type === "orphan" && halt.at === now) report(scene, id, halt);
  expireFiles(project, now);
}

export async function onCompact({ trigger }: EventOf<"pre-compact">, scene: Scene): Promise<Answer> {
  const runs = await ownRuns(scene);
  const todos = todosOf(scene.project, scene.session);
  await updateStore(scene.project, checkpointStore(scene.now), (checkpoint) => ({
    ...checkpoint,
    trigger,
    active_modes: runs.map(({ mode, round, phase }) => ({ mode, round, phase })),
    todo_summary: {
      pending: countOf(todos, "pending"),
      in_progress: countOf(todos, "in_progress"),
      completed: countOf(todos, "completed"),
    },
  }));
  const modes = runs.map(({ mode }) => mode);
  return { kind: "pass", notice: [say.checkpoint(modes, countOf(todos, "pending", "in_progress"))] };
}

export function onInit({ project }: Scene): undefined {
  for (const folder of FOLDERS) makeStateDir(project, folder);
}

export async function onMaintenance({ project, now }: Scene): Promise<Answer> {
  expireFiles(project, now);
  return { kind: "pass", notice: staleWarnings(await endRuns(project, (run) => isStale(run, now))) };
}
