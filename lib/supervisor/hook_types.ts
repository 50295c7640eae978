import type { EventKind, RequiredField } from "../core/event.ts";

export interface HookType {
  readonly name: string;
  readonly event: EventKind;
  /** Tells the two Setup types apart. */
  readonly trigger?: "init" | "maintenance";
  /** A payload without one of these is a failure of the hook. */
  readonly required: readonly RequiredField[];
  /** The Event's fields that its handlers receive, besides `COMMON_FIELDS`. Everything else is dropped. */
  readonly fields: readonly string[];
  readonly onFailure: "pass" | "deny";
  readonly deadlineMs: number;
}

export const COMMON_FIELDS = ["kind", "name", "session", "cwd", "transcript", "agent", "absent"] as const;

const IDENTIFIED = ["session_id", "cwd"] as const;
const USUAL = { required: [], onFailure: "pass", deadlineMs: 5000 } as const;
// These fingerprint the worktree, which takes seconds in a large repository.
const SLOW = { ...USUAL, deadlineMs: 25_000 } as const;
const STOP = {
  ...SLOW,
  event: "stop",
  fields: ["reasons", "userRequested", "held", "lastMessage", "backgroundWork"],
} as const;
const SETUP = { ...USUAL, event: "setup", required: IDENTIFIED, fields: ["trigger"] } as const;

/** In the order of dispatch: an event goes to each of its types until one holds or refuses. */
export const HOOK_TYPES = [
  { ...USUAL, name: "keyword-detector", event: "prompt", fields: ["prompt", "notification"] },
  { ...STOP, name: "ralph" },
  { ...STOP, name: "autopilot" },
  { ...STOP, name: "persistent-mode" },
  { ...STOP, name: "stop-continuation" },
  { ...SLOW, name: "session-start", event: "session-start", fields: ["source"] },
  { ...USUAL, name: "session-end", event: "session-end", required: IDENTIFIED, fields: ["reason"] },
  { ...USUAL, name: "pre-tool-use", event: "pre-tool", fields: ["tool"] },
  { ...USUAL, name: "post-tool-use", event: "post-tool", fields: ["tool", "result"] },
  { ...USUAL, name: "subagent-start", event: "subagent-start", required: IDENTIFIED, fields: ["prompt", "model"] },
  {
    ...USUAL,
    name: "subagent-stop",
    event: "subagent-stop",
    required: IDENTIFIED,
    fields: ["output", "success", "agentTranscript"],
  },
  { ...USUAL, name: "pre-compact", event: "pre-compact", required: IDENTIFIED, fields: ["trigger"] },
  { ...SETUP, name: "setup-init", trigger: "init" },
  { ...SETUP, name: "setup-maintenance", trigger: "maintenance" },
  {
    ...USUAL,
    name: "permission-request",
    event: "permission",
    required: [...IDENTIFIED, "tool_name"],
    fields: ["tool"],
    onFailure: "deny",
  },
] as const satisfies readonly HookType[];

export type HookTypeName = typeof HOOK_TYPES[number]["name"];
