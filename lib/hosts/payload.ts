import * as z from "zod/mini";
import type { Event, EventKind, RequiredField, ToolUse } from "../model/event.ts";
import type { Machine } from "../model/machine.ts";
import { portablePath } from "../model/paths.ts";
import { isRecord, itemsOf, valueAt } from "../model/record.ts";
import type { Protocol } from "./protocols.ts";
import { textOf, toolResult } from "./result.ts";

type Payload = Record<string, unknown>;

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

// Schemas are shared between fields, because building one costs more than parsing a whole payload.
const TEXT = z.string();
const ANY = z.unknown();

type Fields<Shape extends z.core.$ZodShape> = { [Name in keyof Shape]?: z.output<Shape[Name]> };

/** The fields of `shape` and no others. One that is empty or has the wrong type is absent, and the event survives. */
function pick<Shape extends z.core.$ZodShape>(payload: Payload, shape: Shape): Fields<Shape> {
  const fields: Payload = {};
  for (const [name, schema] of Object.entries(shape)) {
    fields[name] = [name, ...ALIASES[name] ?? []].map((key) => payload[key])
      .find((value) => value !== undefined && value !== null && value !== "" && z.safeParse(schema, value).success);
  }
  return fields as Fields<Shape>;
}

function toolUse(protocol: Protocol, payload: Payload, { platform }: Machine): ToolUse {
  const { tool_name: name = "", tool_input, tool_use_id } = pick(payload, {
    tool_name: TEXT,
    tool_input: ANY,
    tool_use_id: TEXT,
  });
  return {
    name,
    input: isRecord(tool_input) ? tool_input : undefined,
    id: tool_use_id,
    dialect: name === "PowerShell" ? "powershell" : platform === "windows" ? protocol.windowsDialect : "bash",
  };
}

/** Gemini CLI puts the context of SessionStart in front of a headless prompt. */
function withoutHookContext(prompt: string): string {
  const close = "</hook_context>";
  const end = prompt.startsWith("<hook_context>") ? prompt.indexOf(close) : -1;
  return end < 0 ? prompt : prompt.slice(end + close.length).trimStart();
}

function isNotification({ holdMark }: Protocol, prompt: string): boolean {
  return /^\s*<(?:task-notification|agent-message)[\s>]/.test(prompt) ||
    (holdMark !== undefined && prompt.startsWith(holdMark));
}

/** Never throws: whatever an object holds, it is some event. */
export function normalise(protocol: Protocol, payload: Payload, machine: Machine): Event {
  const { hook_event_name, session_id, cwd, transcript_path, agent_id, agent_type, tool_name } = pick(payload, {
    hook_event_name: TEXT,
    session_id: TEXT,
    cwd: TEXT,
    transcript_path: TEXT,
    agent_id: TEXT,
    agent_type: TEXT,
    tool_name: TEXT,
  });
  const response = (): unknown => pick(payload, { tool_response: ANY }).tool_response;
  const name = hook_event_name ?? (!tool_name ? "" : response() === undefined ? "PreToolUse" : "PostToolUse");
  const kind = (Object.hasOwn(KINDS, name) && KINDS[name]) || "other";
  const isTool = kind === "pre-tool" || kind === "post-tool" || kind === "permission";
  const given: Record<RequiredField, unknown> = { session_id, cwd, tool_name: tool_name ?? !isTool };
  const common = {
    name,
    session: session_id ?? "default",
    cwd: cwd === undefined ? machine.cwd : portablePath(machine.platform, cwd),
    transcript: transcript_path,
    // Kimi calls the top-level agent "main". Claude Code sends a type alone for a session started with `--agent`.
    agent: (agent_id && agent_id !== "main") || (agent_type && kind.startsWith("subagent"))
      ? { id: agent_id, type: agent_type }
      : undefined,
    absent: (["session_id", "cwd", "tool_name"] as const).filter((field) => !given[field]),
  };

  switch (kind) {
    case "pre-tool":
    case "permission":
      return { ...common, kind, tool: toolUse(protocol, payload, machine) };
    case "post-tool": {
      const { error, is_interrupt } = pick(payload, { error: ANY, is_interrupt: ANY });
      const failure = name === "PostToolUseFailure" ? { error, interrupted: is_interrupt === true } : undefined;
      const tool = toolUse(protocol, payload, machine);
      return { ...common, kind, tool, result: toolResult(tool.name, response(), failure) };
    }
    case "prompt": {
      const fields = pick(payload, { prompt: ANY, message: ANY, parts: ANY });
      const prompt = withoutHookContext(textOf(fields.prompt) || textOf(fields.message) || textOf(fields.parts));
      // Codex reports the task that a subagent is given as a prompt.
      return { ...common, kind, prompt, notification: common.agent !== undefined || isNotification(protocol, prompt) };
    }
    case "stop": {
      const flag = z.boolean();
      const fields = pick(payload, {
        stop_reason: TEXT,
        end_turn_reason: TEXT,
        user_requested: flag,
        stop_hook_active: flag,
        last_assistant_message: TEXT,
        background_tasks: ANY,
      });
      return {
        ...common,
        kind,
        reasons: [fields.stop_reason ?? [], fields.end_turn_reason ?? []].flat(),
        userRequested: fields.user_requested ?? false,
        held: fields.stop_hook_active ?? false,
        lastMessage: fields.last_assistant_message,
        backgroundWork: itemsOf(fields.background_tasks).some((task) => valueAt(task, "status") === "running"),
      };
    }
    case "session-start":
      return { ...common, kind, source: pick(payload, { source: TEXT }).source };
    case "session-end":
      return { ...common, kind, reason: pick(payload, { reason: TEXT }).reason };
    case "subagent-start": {
      const { prompt, model } = pick(payload, { prompt: TEXT, model: TEXT });
      return { ...common, kind, prompt, model };
    }
    case "subagent-stop": {
      const fields = pick(payload, { output: TEXT, success: z.boolean(), agent_transcript_path: TEXT });
      const { output, success, agent_transcript_path: agentTranscript } = fields;
      return { ...common, kind, output, success, agentTranscript };
    }
    case "pre-compact":
    case "setup":
      return { ...common, kind, trigger: pick(payload, { trigger: TEXT }).trigger };
    case "other":
      return { ...common, kind };
  }
}
