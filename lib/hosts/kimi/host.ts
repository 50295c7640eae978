import type { Host } from "../host.ts";
import { type Answer, COMMON, ignoring } from "../protocol.ts";

export const kimi: Host<"kimi"> = {
  name: "kimi",
  title: "Kimi Code",
  protocol: {
    ...COMMON,
    contextOn: ["prompt"],
    failures: "unawaited",
    translate: ignoring({ Bash: ["dir_path", "workdir", "directory"], Edit: ["content", "edits", "edit"] }),
    outcome: (_tool, _response, output) =>
      output.startsWith("task_id: ") && output.includes("\nstatus: running\n")
        ? { status: "unfinished", output }
        : undefined,
    // One channel serves model and person, and any other JSON would be passed on as raw text.
    pass(event, context = "", notice = ""): Answer {
      const message = (context.includes(notice) ? context : `${notice}\n${context}`).trim();
      return event?.kind === "prompt" && message ? { message } : undefined;
    },
    block: (reason) => ({ hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: reason } }),
  },
  tools: {
    read: `Read ReadFile ReadMediaFile Glob Grep FetchURL SearchWeb WebSearch TodoList SetTodoList Think CreateGoal
      UpdateGoal SetGoalBudget GetGoal Agent AgentSwarm Skill TaskList TaskOutput TaskStop WaitFor CronCreate CronDelete
      CronList AskUserQuestion EnterPlanMode ExitPlanMode`,
    command: "Bash Shell",
    file: "Write Edit WriteFile StrReplaceFile",
  },
  home: ({ env, home }) => env("KIMI_CODE_HOME") ?? `${home}/.kimi-code`,
  // Kimi has no project hooks.
  wired: ({ home }) => `${home}/config.toml`,
  files: (site) => ({ settings: [kimi.wired(site)], plugins: [`${site.home}/plugins/installed.json`] }),
  plugins: ["plugins/managed/gatepost"],
  scratch: /^(?:sessions\/(?:[^/]+\/){1,2}agents\/[^/]+\/)?plans(?:\/|$)/,
  variables: "KIMI_CODE_HOME",
  agents: { anonymous: true, polling: "TaskOutput TaskList WaitFor" },
};
