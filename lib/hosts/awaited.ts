import { label } from "../core/digest.ts";
import { orAbsent } from "../core/disk.ts";
import type { Event, EventOf } from "../core/event.ts";
import { openForAppend } from "../core/files.ts";
import type { Machine } from "../core/machine.ts";
import { stateBase } from "../project/state.ts";
import { stringAt } from "./host.ts";

// Most calls leave nothing to record. So the hook before a call leaves a mark when it wants the result, and the wired
// command after a call starts Gatepost only while there is a mark. The host waits for that command, so nothing races.

/** The folder of marks, beside the projects' state. While it is missing, every result is delivered. */
export const AWAITED = "awaited";

/** A dialog may stay open overnight. A call that was declined or interrupted never has a result. */
const KEPT_MS = 24 * 60 * 60 * 1000;
const PATIENCE_MS = 3000;
const POLL_MS = 25;

type ToolEvent = EventOf<"pre-tool" | "post-tool">;

function folderOf(machine: Machine): string {
  return `${stateBase(machine)}/${AWAITED}`;
}

function ownerOf({ session, agent }: Event): string {
  return label(JSON.stringify([session, agent?.id]));
}

/** Without the call's id, so that a second try clears the mark of one that was declined. */
function markOf(event: ToolEvent): string {
  const { name, input } = event.tool;
  const subject = ["command", "file_path", "path"].map((key) => stringAt(input, key));
  return `${ownerOf(event)}-${label(JSON.stringify([name, subject]))}`;
}

/** Makes sure that the hook after this call reaches Gatepost. */
export function awaitResult(machine: Machine, event: EventOf<"pre-tool">): void {
  const folder = folderOf(machine);
  // State that cannot be written could not record the result either.
  orAbsent(() => {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    openForAppend(`${folder}/${markOf(event)}`).close();
  });
}

/** Clears the mark of a call whose result has been dealt with, or all of an agent that starts or has stopped. */
export function clearAwaited(machine: Machine, event: Event): void {
  if (!["post-tool", "session-start", "stop", "subagent-stop", "session-end"].includes(event.kind)) return;
  const folder = folderOf(machine);
  const ended = event.kind === "post-tool" ? markOf(event) : ownerOf(event);
  orAbsent(() => Deno.mkdirSync(folder, { mode: 0o700 }));
  for (const name of machine.disk.list(folder)) {
    const path = `${folder}/${name}`;
    orAbsent(() => {
      if (name.startsWith(ended) || Date.now() - Number(Deno.lstatSync(path).mtime) > KEPT_MS) Deno.removeSync(path);
    });
  }
}

/** Gives the hooks after this agent's earlier calls a while to finish, for a host that does not wait for them. */
export async function earlierResults(machine: Machine, event: EventOf<"pre-tool">): Promise<void> {
  const [folder, owner, own] = [folderOf(machine), ownerOf(event), markOf(event)];
  const isPending = (): boolean => machine.disk.list(folder).some((name) => name.startsWith(owner) && name !== own);
  for (let waited = 0; waited < PATIENCE_MS && isPending(); waited += POLL_MS) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
}
