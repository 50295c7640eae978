import { label } from "../core/digest.ts";
import type { EventOf } from "../core/event.ts";
import type { Project } from "../project/project.ts";
import { writeAll } from "../core/files.ts";

type ToolEvent = EventOf<"pre-tool" | "post-tool">;

function markOf({ session, tool }: ToolEvent): string {
  return label(JSON.stringify([session, tool.id, tool.input]));
}

/** Notes that a command only reads, so that its second event need not analyse it again. A torn note matches nothing. */
export function noteRead({ stateDir }: Project, event: ToolEvent): void {
  try {
    // Opened for writing alone, a FIFO would block.
    const file = Deno.openSync(`${stateDir}/last-read`, { read: true, write: true, create: true, mode: 0o600 });
    try {
      writeAll(file, markOf(event));
    } finally {
      file.close();
    }
  } catch {
    // The second event then does the work itself.
  }
}

export function wasRead({ machine, stateDir }: Project, event: ToolEvent): boolean {
  return machine.disk.readText(`${stateDir}/last-read`) === markOf(event);
}
