import { dirname } from "pathe";
import { valueAt } from "../../core/json.ts";
import type { Platform } from "../../core/paths.ts";
import { type Host, isWired, movedBy, type Site } from "../host.ts";
import { COMMON, inputAs, type Outcome, type Payload, permission } from "../protocol.ts";

const ADMINISTRATORS: Readonly<Record<Platform, string>> = {
  linux: "/etc/qwen-code",
  darwin: "/Library/Application Support/QwenCode",
  windows: "C:/ProgramData/qwen-code",
};

const SHELL_KEYS = { command: "command", directory: "directory" };

const KEYS = new Map<unknown, Readonly<Record<string, string>>>([
  ["run_shell_command", SHELL_KEYS],
  ["monitor", SHELL_KEYS],
  ["write_file", { file_path: "file_path", content: "content" }],
  ["edit", { file_path: "file_path", old_string: "old_string", new_string: "new_string", replace_all: "replace_all" }],
  ["notebook_edit", { notebook_path: "notebook_path" }],
]);

function translate(payload: Payload): Payload {
  const keys = KEYS.get(payload.tool_name);
  if (keys) return { ...payload, tool_input: inputAs(payload.tool_input, keys) };
  return payload.prompt === "" && payload.hook_event_name === "UserPromptSubmit"
    ? { ...payload, hook_event_name: "" }
    : payload;
}

/** A command that fails has an event of its own, so one without this report is still running or was cancelled. */
function outcome(tool: string, response: unknown, text: string): Outcome | undefined {
  if (KEYS.get(tool) !== SHELL_KEYS || !valueAt(response, "llmContent")) return undefined;
  const [start, end] = [text.indexOf("\nOutput: "), text.lastIndexOf("\nError: ")];
  return text.startsWith("Command: ") && start >= 0 && end > start && text.includes("\nExit Code: 0\n", end)
    ? { status: "finished", output: text.slice(start + "\nOutput: ".length, end).replace(/^\(empty\)$/, "") }
    : { status: "unfinished", output: text };
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [] : [folder, ...foldersUpFrom(dirname(folder))];
}

function files(site: Site): ReturnType<Host["files"]> {
  const { machine, root, home } = site;
  const system = ADMINISTRATORS[machine.platform];
  // It takes variables from the nearest of these folders that has some, and from the user's.
  const folders = isWired(qwen, site) ? [...foldersUpFrom(root), machine.home] : [];
  return {
    settings: [
      movedBy(machine, "QWEN_CODE_SYSTEM_DEFAULTS_PATH", `${system}/system-defaults.json`),
      `${home}/settings.json`,
      qwen.wired(site),
      movedBy(machine, "QWEN_CODE_SYSTEM_SETTINGS_PATH", `${system}/settings.json`),
    ],
    trust: [movedBy(machine, "QWEN_CODE_TRUSTED_FOLDERS_PATH", `${home}/trustedFolders.json`)],
    env: [`${home}/.env`, ...folders.map((folder) => `${folder}/.qwen/.env`)],
    dotenv: folders.map((folder) => `${folder}/.env`),
  };
}

export const qwen: Host<"qwen"> = {
  name: "qwen",
  title: "Qwen Code",
  protocol: {
    ...COMMON,
    // Its shell there is Git Bash, PowerShell or cmd, by how it was started.
    windowsDialect: "powershell",
    contextOn: ["session-start", "prompt", "post-tool", "subagent-start"],
    translate,
    outcome,
    failures: "apart",
    notification: /^\s*<task-notification>/,
    refuse: (reason) => ({ answer: permission("deny", reason), exit: 2 }),
    ask: (summary) => permission("ask", summary),
  },
  tools: {
    read: `read_file zoom_image display_image grep_search glob list_directory lsp web_fetch web_search read_mcp_resource
      todo_write save_memory skill agent workflow list_agents send_message create_sub_session task_create task_update
      task_list task_stop team_create team_delete team_plan_approval request_shutdown report_findings structured_output
      enter_plan_mode exit_plan_mode ask_user_question get_goal update_goal propose_goal cron_create cron_list cron_delete
      loop_wakeup enter_worktree exit_worktree tool_search record_artifact record_source`,
    command: "run_shell_command monitor",
    file: "write_file edit notebook_edit",
  },
  home: ({ env, home }) => env("QWEN_HOME") ?? `${home}/.qwen`,
  wired: ({ root }) => `${root}/.qwen/settings.json`,
  files,
  scratch: /^(?:plans|memories|projects\/[^/]+\/memory)(?:\/|$)/,
  instructions: ["QWEN.md", ".qwen/"],
  variables: "QWEN_(?:HOME|SANDBOX|CODE_(?:SIMPLE|SAFE_MODE|SYSTEM.*|TRUSTED.*))",
  switchOff: /\bqwen\b.{0,500} --(?:bare|safe-?mode)\b|\bqwen_code_(?:simple|safe_mode)\b/,
  terminalVariable: "QWEN_CODE",
  agents: { skill: ["skill", "skill"] },
};
