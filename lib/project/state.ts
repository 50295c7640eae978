import { LATE, within } from "../core/deadline.ts";
import { label } from "../core/digest.ts";
import { unrepeatable } from "../core/disk.ts";
import { Fault } from "../core/fault.ts";
import { openForAppend, writing } from "../core/files.ts";
import type { Machine } from "../core/machine.ts";
import { foldPath, realPath } from "../core/paths.ts";
import * as say from "./messages.ts";

/** The part of a project's state that a sandboxed agent's own commands may write. Approvals are never kept here. */
export const WORK = "work";

/** A project, as far as its state is concerned. */
export interface Place {
  readonly machine: Machine;
  readonly stateDir: string;
}

/** The folder that holds the state of every project. */
export function stateBase(machine: Machine): string {
  const { env, home, platform } = machine;
  const usual = {
    linux: `${env("XDG_STATE_HOME") ?? `${home}/.local/state`}/gatepost`,
    darwin: `${home}/Library/Application Support/Gatepost`,
    windows: `${env("LOCALAPPDATA") ?? `${home}/AppData/Local`}/Gatepost`,
  };
  return realPath(machine, machine.cwd, env("GATEPOST_STATE_DIR") ?? usual[platform]);
}

export function stateDirOf(machine: Machine, root: string): string {
  return `${stateBase(machine)}/${label(foldPath(machine.platform, root))}`;
}

/** Creates a folder of the project's state, private to the user, and gives its path. */
export function makeStateDir({ stateDir }: Pick<Place, "stateDir">, folder: string): string {
  const path = `${stateDir}/${folder}`;
  writing(path, () => Deno.mkdirSync(path, { recursive: true, mode: 0o700 }));
  return path;
}

const WAIT_SECONDS = 30;

const held = new Set<string>();

/**
 * Runs `work` while no other Gatepost process changes this project's state or documents. The system drops the lock
 * when its process dies. Calls may nest, but one process must not start two side by side.
 */
export async function withLock<T>(project: Pick<Place, "stateDir">, work: () => T | Promise<T>): Promise<T> {
  unrepeatable();
  if (held.has(project.stateDir)) return await work();
  const path = `${makeStateDir(project, WORK)}/.lock`;
  const file = writing(path, () => openForAppend(path));
  try {
    // `lockSync` would block the timer, and with it every deadline.
    if (await within(WAIT_SECONDS * 1000, file.lock(true)) === LATE) {
      throw new Fault("state_locked", say.lockBusy(WAIT_SECONDS), say.tryAgain);
    }
    held.add(project.stateDir);
    return await work();
  } finally {
    held.delete(project.stateDir);
    file.close();
  }
}
