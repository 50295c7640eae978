import type { Action } from "../core/effect.ts";

export type Tool =
  | { readonly kind: "read" | "file" | "patch" }
  | { readonly kind: "command"; readonly dialect?: "powershell" }
  /** Acts on the whole worktree that its `path` names. */
  | { readonly kind: "scoped"; readonly action: Action };

/** Tools that change nothing in a project. What a subagent or a scheduled prompt goes on to do is hooked in turn. */
const READS = `
  Read ReadFile ReadMediaFile NotebookRead Glob Grep LS LSP read_file read_many_files list_directory glob grep_search
  search_file_content view_image ToolSearch DeferredToolPlaceholder tool_search get_internal_docs

  WebFetch WebSearch FetchURL SearchWeb web_fetch web_search google_web_search

  TodoWrite TodoRead TodoList SetTodoList TaskCreate TaskGet TaskList TaskUpdate update_plan write_todos update_topic
  EnterPlanMode ExitPlanMode enter_plan_mode exit_plan_mode Think save_memory
  CreateGoal UpdateGoal SetGoalBudget GetGoal create_goal update_goal get_goal

  Agent Task AgentSwarm Workflow ListAgents SendMessage ReportFindings Skill SlashCommand activate_skill invoke_agent
  complete_task spawn_agent send_input resume_agent wait_agent close_agent list_agent_models EnterWorktree ExitWorktree
  collaborationspawn_agent collaborationfollowup_task collaborationwait_agent collaborationsend_message
  collaborationinterrupt_agent collaborationlist_agents

  TaskOutput TaskStop BashOutput KillShell WaitFor McpTaskCheck wait list_background_processes read_background_output
  CronCreate CronDelete CronList ScheduleWakeup clocksleep clockcurr_time

  AskUserQuestion ask_user request_user_input request_user_input_async send_message_to_user_async

  ListMcpResourcesTool ReadMcpResourceTool list_mcp_resources list_mcp_resource_templates read_mcp_resource
  mcp__codeguard__list_languages mcp__codeguard__analyze_java_impact`;

const ROWS: readonly (readonly [names: string, tool: Tool])[] = [
  ["Bash Shell Monitor run_shell_command", { kind: "command" }],
  ["Write Edit MultiEdit NotebookEdit WriteFile StrReplaceFile write_file replace", { kind: "file" }],
  ["apply_patch", { kind: "patch" }],
  ["PowerShell", { kind: "command", dialect: "powershell" }],
  ["mcp__codeguard__check_code_style", { kind: "scoped", action: "test_write" }],
  ["mcp__codeguard__auto_fix", { kind: "scoped", action: "code_write" }],
  [READS, { kind: "read" }],
];

/** By exact name only: a name that merely sounds like a read proves nothing. */
export function toolNamed(name: string): Tool | undefined {
  if (!/^\w+$/.test(name)) return undefined;
  return ROWS.find(([names]) => ` ${names} `.replaceAll("\n", " ").includes(` ${name} `))?.[1];
}
