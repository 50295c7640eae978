import type { Call } from "../core/effect.ts";
import type { Event, ToolUse } from "../core/event.ts";
import type { Refusal } from "../core/refusal.ts";
import type { Text } from "../core/text.ts";
import { callOf } from "../effects/call.ts";
import type { HostName } from "../hosts/registry.ts";
import type { Project } from "../project/project.ts";
import type { Limits } from "./config.ts";

/** One event's surroundings.  */
export interface Scene {
  readonly project: Project;
  /** Already known to be fit for a path. */
  readonly session: string;
  readonly now: number;
  /** When the session was first seen. */
  readonly startedAt: number;
  readonly limits: Limits;
  readonly event: Event;
  readonly host: HostName | undefined;
}

/** A reply in no language yet. `context` is for the model, `notice` for the person. */
export type Answer =
  | { readonly kind: "pass"; readonly context?: readonly Text[]; readonly notice?: readonly Text[] }
  | { readonly kind: "hold"; readonly lines: readonly Text[] }
  | Refusal;

export function callAt({ project, event }: Scene, tool: ToolUse): Promise<Call> {
  return callOf(tool, { ...project, cwd: event.cwd });
}
