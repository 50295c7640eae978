import type { Machine } from "../core/machine.ts";
import { scriptLine } from "../core/words.ts";
import type { HostName } from "./adapter.ts";

export interface WiredEvent {
  /** The host's own name for it. */
  readonly event: string;
  readonly seconds: number;
  readonly matcher?: string;
  /** Wired only while the supervisor is on. */
  readonly supervisor?: true;
}

export type Shell = "posix" | "powershell" | "cmd";

export interface Wiring {
  readonly title: string;
  /** What runs a hook's command on Windows. */
  readonly windowsShell: Shell;
  /** What one second is in the host's `timeout`. */
  readonly second: 1 | 1000;
  /** The event before a tool call comes first. */
  readonly events: readonly [WiredEvent, ...WiredEvent[]];
}

// A hook that times out lets the tool run, so these outlast our own deadlines.
const BEFORE = { seconds: 120, matcher: "*" } as const;
const AFTER = { seconds: 60, matcher: "*" } as const;

function usual(...events: readonly string[]): WiredEvent[] {
  return events.map((event) => ({ event, seconds: 30 }));
}

function extra(...events: readonly string[]): WiredEvent[] {
  return usual(...events).map((row) => ({ ...row, supervisor: true }));
}

const SESSION = usual("SessionStart", "UserPromptSubmit", "Stop");
const SUPERVISED = extra("SubagentStart", "SubagentStop", "PreCompact");

export const WIRING: Readonly<Record<HostName, Wiring>> = {
  claude: {
    title: "Claude Code",
    windowsShell: "posix",
    second: 1,
    events: [
      { event: "PreToolUse", ...BEFORE },
      { event: "PostToolUse", ...AFTER },
      { event: "PostToolUseFailure", ...AFTER },
      ...SESSION,
      ...SUPERVISED,
      ...extra("PermissionRequest", "SessionEnd", "Setup"),
    ],
  },
  codex: {
    title: "Codex",
    windowsShell: "powershell",
    second: 1,
    events: [
      { event: "PreToolUse", ...BEFORE },
      { event: "PostToolUse", ...AFTER },
      ...SESSION,
      ...SUPERVISED,
      ...extra("PermissionRequest"),
      // Codex caps this one at 3 s.
      { event: "SessionEnd", seconds: 3, supervisor: true },
    ],
  },
  kimi: {
    title: "Kimi Code",
    windowsShell: "cmd",
    second: 1,
    // Kimi's matcher is a regular expression, in which "*" matches nothing.
    events: [
      { event: "PreToolUse", seconds: BEFORE.seconds },
      { event: "PostToolUse", seconds: AFTER.seconds },
      { event: "PostToolUseFailure", seconds: AFTER.seconds },
      ...SESSION,
      ...SUPERVISED,
      ...extra("SessionEnd"),
    ],
  },
  gemini: {
    title: "Gemini CLI",
    windowsShell: "powershell",
    second: 1000,
    events: [
      { event: "BeforeTool", ...BEFORE },
      { event: "AfterTool", ...AFTER },
      ...usual("SessionStart", "BeforeAgent", "AfterAgent"),
      // The automatic trigger fires before every model request, with nothing to compress.
      { event: "PreCompress", seconds: 30, matcher: "manual", supervisor: true },
      ...extra("SessionEnd"),
    ],
  },
};

export function wiredEvents(host: HostName, supervisor: boolean): WiredEvent[] {
  return WIRING[host].events.filter((row) => supervisor || !row.supervisor);
}

export function hookShell({ platform }: Pick<Machine, "platform">, host: HostName): Shell {
  return platform === "windows" ? WIRING[host].windowsShell : "posix";
}

function quoteFor(shell: Shell, words: readonly string[]): string {
  const plain = (word: string): boolean => /^[\w:/\\.-]+$/.test(word);
  switch (shell) {
    case "posix":
      return scriptLine(words);
    case "powershell":
      // A quoted program is only a string without `&`, and typographic quotes end a string too.
      return `& ${
        words.map((word) => plain(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`).join(" ")
      }`;
    case "cmd":
      return words.map((word) => word.replaceAll("/", "\\")).map((word) => plain(word) ? word : `"${word}"`).join(" ");
  }
}

/** The command that `init` wires, quoted for the shell that the host runs it in. It holds no version. */
export function hookCommand(machine: Pick<Machine, "platform" | "command">, host: HostName): string {
  return quoteFor(hookShell(machine, host), [...machine.command, "hook", "--host", host, "--opt-in"]);
}

/** Whether `init` wrote this command, wherever the executable was then and whatever its name. */
export function isWiredCommand(command: unknown): command is string {
  return typeof command === "string" && / hook --host \w+ --opt-in$/.test(command);
}
