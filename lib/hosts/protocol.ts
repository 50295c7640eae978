import type { Event, EventKind, ToolResult, ToolUse } from "../core/event.ts";
import { isRecord, valueAt } from "../core/json.ts";
import type { Platform } from "../core/paths.ts";
import type { Reply } from "../core/reply.ts";

export type Payload = Record<string, unknown>;

export type Outcome = Pick<ToolResult, "status" | "output">;

/** What goes on stdout as JSON; nothing for silence. */
export type Answer = object | undefined;

/** How one host differs from the others in what it sends and what it obeys. */
export interface Protocol {
  /** The shell behind the host's command tool on Windows. */
  readonly windowsDialect: "bash" | "powershell";
  /** The events on which context reaches the model without forcing another turn. */
  readonly contextOn: readonly EventKind[];
  /** Its names for events, where they are not the common ones. */
  readonly events?: Readonly<Record<string, EventKind>>;
  /**
   * Gives a payload the common fields, and a tool's input the keys that `Tools` names. It leaves alone what is in that
   * form already, and never throws.
   */
  translate?(payload: Payload): Payload;
  /** How a call ended that the host did not report as failed; nothing when it simply finished with `output`. */
  outcome?(tool: string, response: unknown, output: string): Outcome | undefined;
  /**
   * `apart`: a failed call has an event of its own, which is always wired, and the host waits for it. `unawaited`: the
   * host starts the next call while the hook after the last one still runs.
   */
  readonly failures?: "apart" | "unawaited";
  /** The dialog in which a person accepts a plan. */
  readonly planMode?: {
    offered(tool: ToolUse): string | undefined;
    accepted(tool: ToolUse, response: unknown): ToolResult["plan"];
  };
  /** A prompt without what the host put around it. */
  unwrap?(prompt: string): string;
  /** Matches a prompt that the host made out of a background result, a subagent's words or our own `hold`. */
  readonly notification?: RegExp;
  pass(event: Event | undefined, context: string | undefined, notice: string | undefined): Answer;
  /** Refuses a tool call. */
  refuse(reason: string, platform: Platform): { readonly answer: Answer; readonly exit: number };
  /** Blocks an event other than a tool call; on a stop, that keeps the agent at work. */
  block(reason: string): Answer;
  ask?(summary: string): Answer;
}

/**
 * A tool's input under the common keys. `keys` maps each of those to the host's own. The rest is dropped, so that a key
 * which the host ignores cannot mislead the gate.
 */
export function inputAs(input: unknown, keys: Readonly<Record<string, string>>): Payload {
  return Object.fromEntries(Object.entries(keys).map(([common, own]) => [common, valueAt(input, own)]));
}

function block(reason: string): Answer {
  return { decision: "block", reason };
}

export function permission(permissionDecision: "deny" | "ask", permissionDecisionReason: string): Answer {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } };
}

export function inform(event: Event | undefined, context: string | undefined, notice: string | undefined): Answer {
  if (!context && !notice) return undefined;
  return {
    systemMessage: notice,
    hookSpecificOutput: context && { hookEventName: event?.name, additionalContext: context },
  };
}

/** What most hosts obey. To some a top-level "deny" is invalid output, and the tool would run. */
export const COMMON: Protocol = {
  windowsDialect: "bash",
  contextOn: ["session-start", "prompt", "pre-tool", "post-tool", "subagent-start"],
  pass: inform,
  refuse: (reason) => ({ answer: block(reason), exit: 2 }),
  block,
};

export interface Output {
  readonly stdout: string;
  readonly stderr: string;
  readonly exit: number;
}

/** PowerShell recodes what passes through it with the console's code page; ASCII survives that. */
function asciiOnly(json: string): string {
  return json.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Gives a reply the form that the host obeys. Only the refusal of a tool call exits with a code other than 0. */
export function render(protocol: Protocol, event: Event | undefined, reply: Reply, platform: Platform): Output {
  const output = (answer: object | undefined, stderr?: string, exit = 0): Output => {
    const json = answer ? JSON.stringify(answer) : "";
    return {
      stdout: json && `${platform === "windows" ? asciiOnly(json) : json}\n`,
      stderr: stderr ? `${stderr}\n` : "",
      exit,
    };
  };
  const refuse = (reason: string): Output => {
    if (event?.kind === "permission") {
      const decision = { behavior: "deny", message: reason };
      return output({ hookSpecificOutput: { hookEventName: event.name, decision } }, reason);
    }
    if (event && event.kind !== "pre-tool") return output(protocol.block(reason), reason);
    const { answer, exit } = protocol.refuse(reason, platform);
    return output(answer, reason, exit);
  };

  switch (reply.kind) {
    case "pass": {
      const context = event && protocol.contextOn.includes(event.kind) ? reply.context : undefined;
      return output(protocol.pass(event, context || undefined, reply.notice || undefined), reply.notice);
    }
    case "refuse":
      return refuse(reply.reason);
    case "ask":
      // A host with no dialog runs the tool when it is told to ask.
      return protocol.ask ? output(protocol.ask(reply.summary)) : refuse(reply.summary);
    case "hold":
      return output(protocol.block(reply.reason));
  }
}

/** A `translate` that drops the keys which the gate would read and a tool ignores, listed by the tool's name. */
export function ignoring(ignored: Readonly<Record<string, readonly string[]>>): (payload: Payload) => Payload {
  return (payload) => {
    const { tool_name: tool, tool_input: input } = payload;
    const keys = Object.entries(ignored).find(([name]) => name === tool)?.[1];
    if (!keys || !isRecord(input)) return payload;
    return { ...payload, tool_input: Object.fromEntries(Object.entries(input).filter(([key]) => !keys.includes(key))) };
  };
}
