import type { Call } from "../core/effect.ts";
import type { Event, ToolUse } from "../core/event.ts";
import type { Reply } from "../core/reply.ts";
import { joinText, type Text } from "../core/text.ts";
import { callOf } from "../effects/call.ts";
import { todosOf } from "../hosts/agents.ts";
import type { Todo } from "../hosts/host.ts";
import type { HostName } from "../hosts/registry.ts";
import type { Project } from "../project/project.ts";
import type { Limits } from "./config.ts";

/** One event's surroundings. */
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

/** A pass with lines for the model, and lines for the person. */
export function told({ project }: Scene, context: readonly Text[], notice: readonly Text[] = []): Reply {
  return { kind: "pass", context: joinText(context)[project.language], notice: joinText(notice)[project.language] };
}

export function callAt({ project, event }: Scene, tool: ToolUse): Promise<Call> {
  return callOf(tool, { ...project, cwd: event.cwd });
}

export function openTodos({ project, session }: Scene): Todo[] {
  return todosOf(project, session).filter(({ status }) => status !== "completed");
}
