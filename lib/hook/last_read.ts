import { label } from "../model/digest.ts";
import type { EventOf } from "../model/event.ts";
import type { Project } from "../model/project.ts";

type ToolEvent = EventOf<"pre-tool" | "post-tool">;

function markOf({ session, tool }: ToolEvent): string {
  return label(JSON.stringify([session, tool.id, tool.input]));
}

/** Notes that a command only reads, so that its second event need not analyse it again. A torn note matches nothing. */
export function noteRead({ stateDir }: Project, event: ToolEvent): void {
  try {
    Deno.writeTextFileSync(`${stateDir}/last-read`, markOf(event), { mode: 0o600 });
  } catch {
    // The second event then does the work itself.
  }
}

export function wasRead({ machine, stateDir }: Project, event: ToolEvent): boolean {
  return machine.disk.readText(`${stateDir}/last-read`) === markOf(event);
}
