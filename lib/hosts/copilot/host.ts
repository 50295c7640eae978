import { isRecord, valueAt } from "../../core/json.ts";
import { type Host, isWired, type Site, stringAt } from "../host.ts";
import { type Answer, COMMON, inputAs, type Outcome, type Payload, permission } from "../protocol.ts";

const FILE_KEYS = { file_path: "path", old_string: "old_str", new_string: "new_str" };

/** Copilot reports its tools under Claude Code's names, but with its own keys, and a patch as an `Edit` of bare text. */
function callOf({ tool_name: name, tool_input: input }: Payload): Payload {
  if (name === "Bash") return { tool_input: inputAs(input, { command: "command" }) };
  if (name === "Edit" && typeof input === "string") return { tool_name: "apply_patch", tool_input: { patch: input } };
  if (stringAt(input, "path") === undefined) return {};
  if (name === "Write") return { tool_input: inputAs(input, { file_path: "path", content: "file_text" }) };
  return name === "Edit" ? { tool_input: inputAs(input, FILE_KEYS) } : {};
}

function translate(payload: Payload): Payload {
  const { hook_event_name: event, agent_id: agent, parent_agent_id: parent, tool_result: result } = payload;
  return {
    ...payload,
    ...callOf(payload),
    // A subagent has a session of its own. Its start has no event name, and its end is also reported as a stop.
    ...agent !== undefined && {
      session_id: parent ?? payload.session_id,
      hook_event_name: event === "Stop" ? "" : event ?? "SubagentStart",
    },
    tool_result: isRecord(result) ? { ...result, text: result.text_result_for_llm } : result,
  };
}

/** Every command is reported as a success. Only a last line, which the host adds, tells how it ended. */
function outcome(tool: string, response: unknown, text: string): Outcome | undefined {
  if (tool !== "Bash" || !valueAt(response, "result_type")) return undefined;
  const end = text.lastIndexOf("\n");
  const code = /^<shellId: .* completed with exit code (-?\d+)>$/.exec(text.slice(end + 1))?.[1];
  if (code === undefined) return { status: "unfinished", output: text };
  return { status: code === "0" ? "finished" : "failed", output: text.slice(0, Math.max(end, 0)) };
}

/** Beside exit code 2, any further key costs the model the reason. */
function decision(permissionDecision: "deny" | "ask", permissionDecisionReason: string): Answer {
  return { permissionDecision, permissionDecisionReason };
}

export const copilot: Host<"copilot"> = {
  name: "copilot",
  title: "Copilot CLI",
  protocol: {
    ...COMMON,
    windowsDialect: "powershell",
    contextOn: ["session-start", "prompt", "pre-tool", "post-tool"],
    translate,
    outcome,
    notification: /^\s*<system_notification>/,
    pass: (_event, additionalContext) => additionalContext ? { additionalContext } : undefined,
    // PowerShell turns 2 into 1, which also refuses, but without the reason.
    refuse: (reason, platform) => ({ answer: decision("deny", reason), exit: platform === "windows" ? 0 : 2 }),
    // An editor that loads the same file may read only the nested form, and would run the command unasked.
    ask: (summary) => ({ ...decision("ask", summary), ...permission("ask", summary) }),
  },
  tools: {
    read: `Read Grep Glob WebFetch WebSearch AskUserQuestion TodoWrite Agent skill sql session_store_sql read_bash
      stop_bash list_bash read_powershell stop_powershell list_powershell read_agent list_agents write_agent
      fetch_copilot_cli_documentation exit_plan_mode`,
    command: "Bash",
    file: "Write Edit",
    patch: "apply_patch",
  },
  // Only its hooks get the variable. The other hosts that send a time also name a transcript with each call.
  recognises: ({ env }, { timestamp, tool_name, transcript_path }) =>
    !!env("COPILOT_PROJECT_DIR") && timestamp !== undefined && !(tool_name && transcript_path),
  home: ({ env, home }) => env("COPILOT_HOME") ?? `${home}/.copilot`,
  wired: ({ root }) => `${root}/.github/hooks/gatepost.json`,
  files: (site) => ({
    settings: [`${site.home}/settings.json`, ...projectSettings(site)],
    trust: [`${site.home}/config.json`],
  }),
  // Another hook could rewrite a call that we have passed.
  sealed: (site) => isWired(copilot, site) ? [`${site.root}/.github/hooks`, `${site.home}/hooks`] : [],
  scratch: /^session-state\/[^/]+\/(?:plan\.md$|files(?:\/|$))/,
  instructions: [".github/copilot-instructions.md", ".github/instructions/"],
  variables: "COPILOT_(?:HOME|PROJECT_DIR)",
  switchOff: /\bcopilot_(?:home|project_dir)=/,
  terminalVariable: "COPILOT_CLI",
  agents: { polling: "read_bash list_bash read_agent", skill: ["skill", "skill"] },
};

/** The project's files in which it finds hooks and their switch. It reads Claude Code's too. */
export function projectSettings(site: Site): string[] {
  return [".github/copilot", ...isWired(copilot, site) ? [".claude"] : []].flatMap((folder) => [
    `${site.root}/${folder}/settings.json`,
    `${site.root}/${folder}/settings.local.json`,
  ]);
}
