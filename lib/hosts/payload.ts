import type { Event, EventKind, RequiredField, ToolUse } from "../core/event.ts";
import type { Machine } from "../core/machine.ts";
import { portablePath } from "../core/paths.ts";
import { isRecord } from "../core/json.ts";
import { field, type Payload, textField } from "./fields.ts";
import type { Protocol } from "./protocols.ts";

const KINDS: Readonly<Record<string, EventKind>> = {
  PreToolUse: "pre-tool",
  BeforeTool: "pre-tool",
  PostToolUse: "post-tool",
  PostToolUseFailure: "post-tool",
  AfterTool: "post-tool",
  PermissionRequest: "permission",
  UserPromptSubmit: "prompt",
  BeforeAgent: "prompt",
  Stop: "stop",
  AfterAgent: "stop",
  SessionStart: "session-start",
  SessionEnd: "session-end",
  SubagentStart: "subagent-start",
  SubagentStop: "subagent-stop",
  PreCompact: "pre-compact",
  PreCompress: "pre-compact",
  Setup: "setup",
};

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

/**
 * Never throws: whatever an object holds, it is some event. Tool events come twice for every call, and their few
 * fields are checked here; the schemas of the others are loaded when one arrives.
 */
export async function normalise(protocol: Protocol, payload: Payload, machine: Machine): Promise<Event> {
  const text = (name: string): string | undefined => textField(payload, name);
  const [session, cwd, tool, id, type] = ["session_id", "cwd", "tool_name", "agent_id", "agent_type"].map(text);
  const response = field(payload, "tool_response");
  const name = text("hook_event_name") ?? (!tool ? "" : response === undefined ? "PreToolUse" : "PostToolUse");
  const kind = (Object.hasOwn(KINDS, name) && KINDS[name]) || "other";
  const isTool = kind === "pre-tool" || kind === "post-tool" || kind === "permission";
  const given: Record<RequiredField, unknown> = { session_id: session, cwd, tool_name: tool ?? !isTool };
  const common = {
    name,
    session: session ?? "default",
    cwd: cwd === undefined ? machine.cwd : portablePath(machine.platform, cwd),
    transcript: text("transcript_path"),
    // Kimi calls the top-level agent "main". Claude Code sends a type alone for a session started with `--agent`.
    agent: (id && id !== "main") || (type && kind.startsWith("subagent")) ? { id, type } : undefined,
    absent: (["session_id", "cwd", "tool_name"] as const).filter((required) => !given[required]),
  };

  if (kind === "other") return { ...common, kind };
  if (!isTool) {
    const { sessionFields } = await import("./session_payload.ts");
    return { ...common, ...sessionFields(protocol, payload, kind, common.agent !== undefined) };
  }
  const use = toolUse(protocol, payload, machine);
  if (kind !== "post-tool") return { ...common, kind, tool: use };
  const failure = name === "PostToolUseFailure"
    ? { error: field(payload, "error"), interrupted: payload.is_interrupt === true }
    : undefined;
  return { ...common, kind, tool: use, result: (await import("./result.ts")).toolResult(use.name, response, failure) };
}
