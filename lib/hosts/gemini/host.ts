import { valueAt } from "../../core/json.ts";
import type { Platform } from "../../core/paths.ts";
import { type Host, movedBy } from "../host.ts";
import { ignoring, inform, type Outcome, type Protocol } from "../protocol.ts";

const HOLD_MARK = "[gatepost]";

const ADMINISTRATORS: Readonly<Record<Platform, string>> = {
  linux: "/etc/gemini-cli",
  darwin: "/Library/Application Support/GeminiCli",
  windows: "C:/ProgramData/gemini-cli",
};

/** Gemini CLI tells how a command ended only in lines around its output. */
function shellOutcome(text: string, display: unknown): Outcome {
  if (!text.startsWith("Output: ")) return { status: "unfinished", output: text };
  const lines = text.slice("Output: ".length).split("\n");
  const take = (label: RegExp): boolean => label.test(lines.at(-1) ?? "") && lines.pop() !== undefined;
  take(/^Process Group PGID: /);
  take(/^Background PIDs: /);
  // The display has no trailer, so it shows whether the command printed a line like one itself.
  const printed = lines.join("\n") === display;
  const failed = !printed && [take(/^Signal: \w+$/), take(/^Exit Code: -?\d+$/)].includes(true);
  const output = lines.join("\n");
  return { status: failed ? "failed" : "finished", output: output === "(empty)" ? "" : output };
}

/** Gemini CLI puts the context of SessionStart in front of a headless prompt. */
function withoutHookContext(prompt: string): string {
  const close = "</hook_context>";
  const end = prompt.startsWith("<hook_context>") ? prompt.indexOf(close) : -1;
  return end < 0 ? prompt : prompt.slice(end + close.length).trimStart();
}

const PROTOCOL: Protocol = {
  windowsDialect: "powershell",
  contextOn: ["session-start", "prompt", "post-tool"],
  events: {
    BeforeTool: "pre-tool",
    AfterTool: "post-tool",
    BeforeAgent: "prompt",
    AfterAgent: "stop",
    PreCompress: "pre-compact",
  },
  translate: ignoring({
    run_shell_command: ["cwd", "workdir", "directory"],
    write_file: ["mode"],
    replace: ["content", "edits", "edit"],
  }),
  outcome: (tool, response, output) =>
    tool === "run_shell_command" && valueAt(response, "llmContent")
      ? shellOutcome(output, valueAt(response, "returnDisplay"))
      : undefined,
  unwrap: withoutHookContext,
  // The reason of a hold comes back as a prompt.
  notification: /^\[gatepost\]/,
  pass: inform,
  // "deny" holds with any exit code, so PowerShell cannot spoil it. The person sees only `systemMessage`.
  refuse: (reason) => ({
    answer: { decision: "deny", reason, systemMessage: reason.split("\n", 1).join() },
    exit: 2,
  }),
  block: (reason) => ({ decision: "deny", reason: reason.startsWith(HOLD_MARK) ? reason : `${HOLD_MARK} ${reason}` }),
  // The dialog shows `systemMessage`, not `reason`.
  ask: (summary) => ({ decision: "ask", reason: summary, systemMessage: summary }),
};

export const gemini: Host<"gemini"> = {
  name: "gemini",
  title: "Gemini CLI",
  protocol: PROTOCOL,
  tools: {
    read: `read_file read_many_files list_directory glob grep_search search_file_content get_internal_docs web_fetch
      google_web_search write_todos update_topic enter_plan_mode exit_plan_mode save_memory activate_skill invoke_agent
      complete_task list_background_processes read_background_output ask_user`,
    command: "run_shell_command",
    file: "write_file replace",
  },
  home: ({ env, home }) => `${env("GEMINI_CLI_HOME") ?? home}/.gemini`,
  wired: ({ root }) => `${root}/.gemini/settings.json`,
  files: ({ machine, root, home }) => ({
    settings: [
      `${home}/settings.json`,
      `${root}/.gemini/settings.json`,
      movedBy(machine, "GEMINI_CLI_SYSTEM_SETTINGS_PATH", `${ADMINISTRATORS[machine.platform]}/settings.json`),
    ],
    trust: [movedBy(machine, "GEMINI_CLI_TRUSTED_FOLDERS_PATH", `${home}/trustedFolders.json`)],
    plugins: [`${home}/extensions/extension-enablement.json`],
    env: [`${home}/.env`, `${root}/.gemini/.env`],
  }),
  plugins: ["extensions/gatepost"],
  scratch: /^tmp\/[^/]+\/(?:memory|(?:[^/]+\/)?plans)(?:\/|$)/,
  variables: "GEMINI_CLI_(?:HOME|TRUST.*|SYSTEM.*)",
  terminalVariable: "GEMINI_CLI",
  agents: {
    anonymous: true,
    skill: ["activate_skill", "name"],
    adviser: { names: ["gemini"], keywords: ["second opinion on the ui", "large context", "大上下文", "长上下文"] },
  },
};
