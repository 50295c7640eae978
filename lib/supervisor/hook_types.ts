import { type EventRules, rulesOf } from "../core/deadline.ts";
import type { Event, EventKind } from "../core/event.ts";

/** One of the runtime standard's hook types. Its deadline and failure policy are those of its event. */
export interface HookType extends EventRules {
  readonly event: EventKind;
  /** Tells the two Setup types apart. */
  readonly trigger?: "init" | "maintenance";
  /** The Event's fields that its handlers receive, besides `COMMON_FIELDS`. Everything else is dropped. */
  readonly fields: readonly string[];
}

export const COMMON_FIELDS = ["kind", "name", "session", "cwd", "transcript", "agent", "absent"] as const;

const STOP = { event: "stop", fields: ["reasons", "userRequested", "lastMessage", "backgroundWork"] } as const;
const SETUP = { event: "setup", fields: ["trigger"] } as const;

/** In the order of dispatch: an event goes to each of its types until one holds or refuses. */
export const HOOK_TYPES = ([
  { name: "keyword-detector", event: "prompt", fields: ["prompt", "notification"] },
  { ...STOP, name: "ralph" },
  { ...STOP, name: "autopilot" },
  { ...STOP, name: "persistent-mode" },
  { ...STOP, name: "stop-continuation" },
  { name: "session-start", event: "session-start", fields: ["source"] },
  { name: "session-end", event: "session-end", fields: ["reason"] },
  { name: "pre-tool-use", event: "pre-tool", fields: ["tool"] },
  { name: "post-tool-use", event: "post-tool", fields: ["tool", "result"] },
  { name: "subagent-start", event: "subagent-start", fields: ["prompt", "model"] },
  { name: "subagent-stop", event: "subagent-stop", fields: ["output", "success", "agentTranscript"] },
  { name: "pre-compact", event: "pre-compact", fields: ["trigger"] },
  { ...SETUP, name: "setup-init", trigger: "init" },
  { ...SETUP, name: "setup-maintenance", trigger: "maintenance" },
  { name: "permission-request", event: "permission", fields: ["tool"] },
] as const).map((row) => ({ ...rulesOf({ kind: row.event }), ...row }));

export type HookTypeName = typeof HOOK_TYPES[number]["name"];

export function typesOf(event: Event): typeof HOOK_TYPES {
  const trigger = event.kind === "setup" ? event.trigger ?? "init" : undefined;
  return HOOK_TYPES.filter((type: HookType) => type.event === event.kind && type.trigger === trigger);
}

/** The event as a hook type may see it. */
export function admit({ fields }: HookType, event: Event): Event {
  const allowed = [...COMMON_FIELDS, ...fields];
  return Object.fromEntries(Object.entries(event).filter(([field]) => allowed.includes(field))) as Event;
}
