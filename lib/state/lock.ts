import { LATE, within } from "../model/deadline.ts";
import { Fault } from "../model/fault.ts";
import { unrepeatable } from "../model/inputs.ts";
import * as say from "../model/messages/state.ts";
import type { Project } from "../model/project.ts";
import { openForAppend, writing } from "./files.ts";
import { makeStateDir, WORK } from "./location.ts";

const WAIT_SECONDS = 30;

const held = new Set<string>();

/**
 * Runs `work` while no other Gatepost process changes this project's state or documents. The system drops the lock
 * when its process dies. Calls may nest, but one process must not start two side by side.
 */
export async function withLock<T>(project: Pick<Project, "stateDir">, work: () => T | Promise<T>): Promise<T> {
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
