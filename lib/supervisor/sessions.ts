import { isAbsent } from "../core/disk.ts";
import type { EventOf } from "../core/event.ts";
import { removeFile } from "../core/files.ts";
import type { Reply } from "../core/reply.ts";
import { listed } from "../core/text.ts";
import { todosOf } from "../hosts/agents.ts";
import type { Todo } from "../hosts/host.ts";
import type { Project } from "../project/project.ts";
import { makeStateDir } from "../project/state.ts";
import { readStore, updateStore } from "../project/store.ts";
import { abandoned, swept } from "./agents/lifecycle.ts";
import { report } from "./agents/tracking.ts";
import * as say from "./messages.ts";
import { progressOf } from "./modes/runs.ts";
import { endRuns, endStaleRuns, ownRuns } from "./modes/switches.ts";
import { REPLAYS } from "./replay.ts";
import { openTodos, type Scene, told } from "./scene.ts";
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
  session: string,
  host: string | undefined,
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

export async function onSessionStart(scene: Scene): Promise<Reply> {
  const { project, session, limits } = scene;
  await updateStore(
    project,
    sessionStore(session),
    (stored) => stored.ended ? { ...stored, ended: undefined } : stored,
  );
  const context = (await ownRuns(scene)).filter(({ linked }) => !linked)
    .flatMap((run) => [progressOf(run, limits), ...run.task ? [say.task(run.task)] : []]);
  const open = openTodos(scene);
  if (open[0]) context.push(say.todosLeft(open.length, open[0].text));
  return told(scene, context);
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

export async function onCompact({ trigger }: EventOf<"pre-compact">, scene: Scene): Promise<Reply> {
  const runs = await ownRuns(scene);
  const todos = todosOf(scene.project, scene.session);
  const count = (status: Todo["status"]): number => todos.filter((todo) => todo.status === status).length;
  await updateStore(scene.project, checkpointStore(scene.now), (checkpoint) => ({
    ...checkpoint,
    trigger,
    active_modes: runs.map(({ mode, round, phase }) => ({ mode, round, phase })),
    todo_summary: { pending: count("pending"), in_progress: count("in_progress"), completed: count("completed") },
  }));
  const modes = listed(runs.map(({ mode }) => mode), 7);
  const open = count("pending") + count("in_progress");
  return told(scene, [], [{
    en: `Gatepost saved a checkpoint. Active modes: ${modes || "none"}. Unfinished todos: ${open}.`,
    zh: `Gatepost 已保存检查点。活动模式：${modes || "无"}。未完成的待办：${open} 项。`,
  }]);
}

export function onInit({ project }: Scene): undefined {
  for (const folder of FOLDERS) makeStateDir(project, folder);
}

export async function onMaintenance(scene: Scene): Promise<Reply> {
  expireFiles(scene.project, scene.now);
  return told(scene, [], await endStaleRuns(scene.project, scene.now));
}
