import type { Event, EventKind } from "../core/event.ts";
import type { Platform } from "../core/machine.ts";

/** What goes on stdout as JSON; nothing for silence. */
type Answer = object | undefined;

/** How one host differs from the others in what it sends and what it obeys. */
export interface Protocol {
  /** The shell behind the host's command tool on Windows. */
  readonly windowsDialect: "bash" | "powershell";
  /** The events on which context reaches the model without forcing another turn. */
  readonly contextOn: readonly EventKind[];
  /** The start of a prompt that the host made out of our own `hold`. */
  readonly holdMark?: string;
  pass(event: Event | undefined, context: string | undefined, notice: string | undefined): Answer;
  /** Refuses a tool call. */
  refuse(reason: string, platform: Platform): { readonly answer: Answer; readonly exit: number };
  /** Blocks an event other than a tool call; on a stop, that keeps the agent at work. */
  block(reason: string): Answer;
  ask?(summary: string): Answer;
}

const HOLD_MARK = "[gatepost]";

function block(reason: string): Answer {
  return { decision: "block", reason };
}

function decide(permissionDecision: "deny" | "ask", permissionDecisionReason: string): Answer {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } };
}

function inform(event: Event | undefined, context: string | undefined, notice: string | undefined): Answer {
  if (!context && !notice) return undefined;
  return {
    systemMessage: notice,
    hookSpecificOutput: context && { hookEventName: event?.name, additionalContext: context },
  };
}

// A top-level "deny" is invalid output to Claude Code, and the tool would run.
const COMMON: Protocol = {
  windowsDialect: "bash",
  contextOn: ["session-start", "prompt", "pre-tool", "post-tool", "subagent-start"],
  pass: inform,
  refuse: (reason) => ({ answer: block(reason), exit: 2 }),
  block,
};

export const PROTOCOLS = {
  generic: {
    ...COMMON,
    // Callers written for FlowGuard parse these two events' output, and read only `systemMessage`.
    pass: (event, context, notice) =>
      event?.kind === "post-tool" || event?.kind === "stop"
        ? inform(event, context, notice ?? context) ?? {}
        : inform(event, context, notice),
  },
  claude: { ...COMMON, ask: (summary) => decide("ask", summary) },
  codex: {
    ...COMMON,
    windowsDialect: "powershell",
    contextOn: ["session-start", "prompt", "pre-tool", "post-tool"],
    // PowerShell turns exit 2 into 1, which Codex takes for a failed hook whatever it printed.
    refuse: (reason, platform) =>
      platform === "windows" ? { answer: decide("deny", reason), exit: 0 } : COMMON.refuse(reason, platform),
  },
  kimi: {
    ...COMMON,
    contextOn: ["prompt"],
    // One channel serves model and person, and any other JSON would be passed on as raw text.
    pass(event, context = "", notice = ""): Answer {
      const message = (context.includes(notice) ? context : `${notice}\n${context}`).trim();
      return event?.kind === "prompt" && message ? { message } : undefined;
    },
    block: (reason) => ({ hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: reason } }),
  },
  gemini: {
    windowsDialect: "powershell",
    contextOn: ["session-start", "prompt", "post-tool"],
    holdMark: HOLD_MARK,
    pass: inform,
    // "deny" holds with any exit code, so PowerShell cannot spoil it. The person sees only `systemMessage`.
    refuse: (reason) => ({
      answer: { decision: "deny", reason, systemMessage: reason.split("\n", 1).join() },
      exit: 2,
    }),
    block: (reason) => ({ decision: "deny", reason: reason.startsWith(HOLD_MARK) ? reason : `${HOLD_MARK} ${reason}` }),
    // The dialog shows `systemMessage`, not `reason`.
    ask: (summary) => ({ decision: "ask", reason: summary, systemMessage: summary }),
  },
} as const satisfies Record<string, Protocol>;
