import type { Agent, Event, EventKind, RequiredField, Specific, ToolResult, ToolUse } from "../core/event.ts";
import { isRecord, itemsOf, valueAt } from "../core/json.ts";
import type { Machine } from "../core/machine.ts";
import { portablePath } from "../core/paths.ts";
import type { Outcome, Payload, Protocol } from "./protocol.ts";

/** Other names of a field, in order of preference after its own. */
const ALIASES: Readonly<Record<string, readonly string[]>> = {
  hook_event_name: ["hookEventName"],
  session_id: ["sessionId", "conversation_id"],
  cwd: ["directory"],
  agent_type: ["agent_name"],
  tool_name: ["toolName"],
  tool_input: ["toolInput"],
  tool_use_id: ["tool_call_id"],
  tool_response: ["tool_result", "tool_output", "toolOutput", "toolResponse"],
  stop_reason: ["stopReason"],
  end_turn_reason: ["endTurnReason"],
  user_requested: ["userRequested"],
  last_assistant_message: ["prompt_response"],
  output: ["last_assistant_message", "response"],
};

/** A field under any of its names. One that is empty, or that `accepts` turns down, is absent and the event survives. */
function field(payload: Payload, name: string, accepts: (value: unknown) => boolean = () => true): unknown {
  return [name, ...ALIASES[name] ?? []].map((key) => payload[key]).find((value) =>
    (value ?? "") !== "" && accepts(value)
  );
}

function textField(payload: Payload, name: string): string | undefined {
  return field(payload, name, (value) => typeof value === "string") as string | undefined;
}

const KINDS: Readonly<Record<string, EventKind>> = {
  PreToolUse: "pre-tool",
  PostToolUse: "post-tool",
  PostToolUseFailure: "post-tool",
  PermissionRequest: "permission",
  UserPromptSubmit: "prompt",
  Stop: "stop",
  SessionStart: "session-start",
  SessionEnd: "session-end",
  SubagentStart: "subagent-start",
  SubagentStop: "subagent-stop",
  PreCompact: "pre-compact",
  Setup: "setup",
};

const TEXT_FIELDS = ["output", "stdout", "stderr", "llmContent", "content", "text", "message"];
const MAX_DEPTH = 4;

/** The words in a string, a list of parts, or an object with one of the fields that hosts put them in. */
function textOf(value: unknown, depth = 0): string {
  if (typeof value === "string") return value;
  const parts = Array.isArray(value) ? value : isRecord(value) ? TEXT_FIELDS.map((field) => value[field]) : [];
  return depth < MAX_DEPTH ? parts.map((part) => textOf(part, depth + 1)).filter(Boolean).join("\n") : "";
}

function failedOutcome(output: string, interrupted: boolean): Outcome {
  const timedOut = output.startsWith("Exit code 143\nCommand timed out");
  // A host may report a call that we refused as a failure, though it never ran.
  const refused = /\[gatepost\] code=\w+\s*$/.test(output.slice(-200)) && !output.startsWith("Exit code ");
  return { status: interrupted || timedOut || refused ? "unfinished" : "failed", output };
}

function toolResult(protocol: Protocol, payload: Payload, tool: string, failed: boolean): ToolResult {
  const raw = field(payload, "tool_response");
  const output = textOf(raw).replace(/^<untrusted_context>\n/, "").replace(/\n<\/untrusted_context>$/, "");
  const outcome: Outcome = failed
    ? failedOutcome(textOf(field(payload, "error") ?? raw), payload.is_interrupt === true)
    : valueAt(raw, "error") || valueAt(raw, "isError") === true || valueAt(raw, "is_error") === true
    ? { status: "failed", output }
    : protocol.outcome?.(tool, raw, output) ?? { status: "finished", output };
  const code = valueAt(raw, "exit_code");
  return { ...outcome, exitCode: typeof code === "number" && Number.isInteger(code) ? code : undefined, raw };
}

function toolUse(protocol: Protocol, payload: Payload, { platform }: Machine): ToolUse {
  const name = textField(payload, "tool_name") ?? "";
  const input = field(payload, "tool_input");
  return {
    name,
    input: isRecord(input) ? input : undefined,
    id: textField(payload, "tool_use_id"),
    dialect: name === "PowerShell" ? "powershell" : platform === "windows" ? protocol.windowsDialect : "bash",
  };
}

/** What is particular to one kind of event. */
function specific(protocol: Protocol, payload: Payload, kind: EventKind, name: string, machine: Machine): Specific {
  const text = (key: string): string | undefined => textField(payload, key);
  const flag = (key: string): boolean | undefined =>
    field(payload, key, (value) => typeof value === "boolean") as boolean | undefined;
  switch (kind) {
    case "pre-tool":
    case "permission": {
      const tool = toolUse(protocol, payload, machine);
      const plan = protocol.planMode?.offered(tool);
      return { kind, tool: plan ? { ...tool, plan } : tool };
    }
    case "post-tool": {
      const tool = toolUse(protocol, payload, machine);
      const result = toolResult(protocol, payload, tool.name, /failure$/i.test(name));
      const plan = result.status === "finished" && protocol.planMode?.accepted(tool, result.raw);
      return { kind, tool, result: plan ? { ...result, plan } : result };
    }
    case "prompt": {
      const given = textOf(payload.prompt) || textOf(payload.message) || textOf(payload.parts);
      const prompt = protocol.unwrap?.(given) ?? given;
      // A host may report the task that a subagent is given as a prompt.
      const notification = agentOf(payload, kind) !== undefined || (protocol.notification?.test(prompt) ?? false);
      return { kind, prompt, notification };
    }
    case "stop":
      return {
        kind,
        reasons: [text("stop_reason") ?? [], text("end_turn_reason") ?? []].flat(),
        userRequested: flag("user_requested") ?? false,
        lastMessage: text("last_assistant_message"),
        backgroundWork: itemsOf(payload.background_tasks).some((task) => valueAt(task, "status") === "running"),
      };
    case "session-start":
      return { kind, source: text("source") };
    case "session-end":
      return { kind, reason: text("reason") };
    case "subagent-start":
      return { kind, prompt: text("prompt"), model: text("model") };
    case "subagent-stop":
      return { kind, output: text("output"), success: flag("success"), agentTranscript: text("agent_transcript_path") };
    case "pre-compact":
    case "setup":
      return { kind, trigger: text("trigger") };
    case "other":
      return { kind };
  }
}

/** The top-level agent may be called "main", or have a type alone when the session was started as that type. */
function agentOf(payload: Payload, kind: EventKind): Agent | undefined {
  const [id, type] = [textField(payload, "agent_id"), textField(payload, "agent_type")];
  return (id && id !== "main") || (type && kind.startsWith("subagent")) ? { id, type } : undefined;
}

/** Never throws: whatever an object holds, it is some event. */
export function normalise(protocol: Protocol, sent: Payload, machine: Machine): Event {
  const payload = protocol.translate?.(sent) ?? sent;
  const text = (name: string): string | undefined => textField(payload, name);
  const [session, cwd, tool] = ["session_id", "cwd", "tool_name"].map(text);
  const name = text("hook_event_name") ??
    (!tool ? "" : field(payload, "tool_response") === undefined ? "PreToolUse" : "PostToolUse");
  const kinds = { ...KINDS, ...protocol.events };
  const kind = (Object.hasOwn(kinds, name) && kinds[name]) || "other";
  const particular = specific(protocol, payload, kind, name, machine);
  const given: Record<RequiredField, unknown> = {
    session_id: session,
    cwd,
    tool_name: tool ?? !("tool" in particular),
  };
  return {
    name,
    session: session ?? "default",
    cwd: cwd === undefined ? machine.cwd : portablePath(machine.platform, cwd),
    transcript: text("transcript_path"),
    agent: agentOf(payload, kind),
    absent: (["session_id", "cwd", "tool_name"] as const).filter((required) => !given[required]),
    ...particular,
  };
}
