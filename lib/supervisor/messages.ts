import { listed, printable, type Text } from "../core/text.ts";
import type { AutopilotPhase, Mode } from "./modes/mode.ts";

export const GUIDANCE: Readonly<Record<Mode, Text>> = {
  ralph: {
    en: "keep working until `gatepost check` passes on the final content; saying that you are done ends nothing",
    zh: "持续工作，直到 `gatepost check` 在最终内容上通过；声称完成不会结束循环",
  },
  autopilot: {
    en: `take the idea through expansion, planning, execution, qa and validation; end each phase by writing its name ` +
      "in capitals followed by _COMPLETE",
    zh: "依次完成 expansion、planning、execution、qa、validation；每个阶段结束时写出大写的阶段名加 _COMPLETE",
  },
  ultrapilot: {
    en: "split the work by file and give each part to one subagent, so that no two write the same file",
    zh: "按文件拆分工作，每部分交给一个子智能体，不要让两个子智能体写同一文件",
  },
  team: {
    en: "go through team-plan, team-prd, team-exec and team-verify; move on with `gatepost mode phase PHASE`",
    zh: "依次经过 team-plan、team-prd、team-exec、team-verify；用 `gatepost mode phase PHASE` 推进",
  },
  ultrawork: {
    en: "run independent steps in parallel and keep going; when nothing is left, run `gatepost mode stop ultrawork`",
    zh: "并行执行互不依赖的步骤并持续推进；全部完成后运行 `gatepost mode stop ultrawork`",
  },
  pipeline: {
    en: "run subagents in turn, each on the result of the last; then run `gatepost mode stop pipeline`",
    zh: "依次运行子智能体，每个都以上一个的结果为输入；完成后运行 `gatepost mode stop pipeline`",
  },
  ultraqa: {
    en: "run `gatepost check`, fix what fails and repeat; then run `gatepost mode stop ultraqa`",
    zh: "运行 `gatepost check`，修复失败项并重复；完成后运行 `gatepost mode stop ultraqa`",
  },
};

export const PHASE_GUIDANCE: Readonly<Record<AutopilotPhase, Text>> = {
  expansion: { en: "Turn the idea into requirements with acceptance criteria.", zh: "把想法扩展为带验收标准的需求。" },
  planning: { en: "Write the implementation plan.", zh: "写出实施计划。" },
  execution: { en: "Carry out the plan.", zh: "执行计划。" },
  qa: { en: "Run `gatepost check` and fix what fails.", zh: "运行 `gatepost check` 并修复失败项。" },
  validation: { en: "Compare the result with each acceptance criterion.", zh: "逐条对照验收标准核对结果。" },
};

export const signalWhenDone = (signal: string): Text => ({
  en: `When this phase is finished, write ${signal} in your reply.`,
  zh: `本阶段完成后，请在回复中写出 ${signal}。`,
});

export const round = (count: number, limit: number, phase?: string): Text => ({
  en: `${phase ? `${phase}, ` : ""}round ${count} of ${limit}`,
  zh: `${phase ? `${phase}，` : ""}第 ${count}/${limit} 轮`,
});

export const task = (text: string): Text => ({ en: `Task: ${printable(text)}`, zh: `任务：${printable(text)}` });

export const checksOpen = (states: readonly string[]): Text => ({
  en: `Not passing on the current content: ${states.join(", ")}. Finish the task, then run: gatepost check`,
  zh: `当前内容尚未通过：${states.join("、")}。请完成任务，然后运行：gatepost check`,
});

export const checksPass = (kinds: readonly string[]): Text => ({
  en: `${kinds.join(", ")} passed on the current content`,
  zh: `${kinds.join("、")} 已在当前内容上通过`,
});

export const noChecks: Text = {
  en: "no check is configured, so nothing can show that the task is finished",
  zh: "未配置任何检查，无法证明任务已完成",
};

export const addChecks: Text = {
  en: "have a person set checks.tests in gatepost.yaml",
  zh: "请用户在 gatepost.yaml 中设置 checks.tests",
};

export const verifyYourself: Text = {
  en: "No check is configured, so this is the last round. Verify the work yourself, and tell the person that " +
    "setting checks.tests in gatepost.yaml lets this loop run until the tests pass.",
  zh:
    "未配置任何检查，因此这是最后一轮。请自行验证，并告诉用户：在 gatepost.yaml 中设置 checks.tests 后，循环可持续到测试通过。",
};

export const noEvidence = (cause: string): Text => ({
  en: `the state of the checks cannot be read: ${cause}`,
  zh: `无法读取检查状态：${cause}`,
});

export const limitReached = (limit: number): Text => ({
  en: `stopped at the limit of ${limit} rounds`,
  zh: `已达 ${limit} 轮上限并停止`,
});

export const afterLimit = (key: string): Text => ({
  en: `see what is left with \`gatepost status\`, then start again or raise supervisor.limits.${key}`,
  zh: `用 \`gatepost status\` 查看剩余工作，然后重新开始或调高 supervisor.limits.${key}`,
});

export const allPhasesDone: Text = { en: "every phase is complete", zh: "所有阶段均已完成" };
export const backgroundWork: Text = { en: "background work is still running", zh: "后台任务仍在运行" };
export const cancelled: Text = { en: "cancelled", zh: "已取消" };

export const todosLeft = (count: number, next: string): Text => ({
  en: `Unfinished todos: ${count}. Next: ${printable(next.slice(0, 200))}`,
  zh: `未完成的待办：${count} 项。下一项：${printable(next.slice(0, 200))}`,
});

export const recentFailure = (tool: string, preview: string, error: string): Text => ({
  en: `Last error: ${printable(`${tool} ${preview}`.trim())}: ${printable(error)}`,
  zh: `最近的错误：${printable(`${tool} ${preview}`.trim())}：${printable(error)}`,
});

export const changeApproach = (count: number): Text => ({
  en: `It has failed ${count} times in a row; try another approach.`,
  zh: `已连续失败 ${count} 次，请换一种做法。`,
});

export const excluded = (mode: Mode, by: Mode): Text => ({
  en: `${mode} cannot start while ${by} is active`,
  zh: `${by} 运行期间不能启动 ${mode}`,
});

export const stopFirst = (mode: Mode, session: string | undefined): Text => {
  const command = `gatepost mode stop ${mode}${session ? ` --session ${session}` : ""}`;
  return { en: `stop it first: ${command}`, zh: `请先停止它：${command}` };
};

export const expired = (mode: Mode): Text => ({
  en: `Warning: ${mode} had gone stale and was ended.`,
  zh: `警告：${mode} 已过期，现已结束。`,
});

export const unusableSession: Text = {
  en: "A session id must be 1 to 256 letters, digits, _ or -, starting with a letter or digit, to be supervised.",
  zh: "会话 id 须由 1 到 256 个字母、数字、_ 或 - 组成，且以字母或数字开头，才能被监督。",
};

export const illegalPhase = (from: string, to: string, choices: readonly string[]): Text => ({
  en: `${from} cannot be followed by ${printable(to)}, only by: ${choices.join(", ")}.`,
  zh: `${from} 之后不能是 ${printable(to)}，只能是：${choices.join("、")}。`,
});

export const needsPlan: Text = {
  en: "team-exec needs a plan or PRD: name its file with --plan.",
  zh: "team-exec 需要计划或 PRD：请用 --plan 指定文件。",
};

export const needsTasks: Text = {
  en: "team-verify needs every task finished: report them with --tasks, such as --tasks 3/3.",
  zh: "team-verify 要求所有任务已完成：请用 --tasks 报告，例如 --tasks 3/3。",
};

export const seeModes: Text = { en: "Run: gatepost mode status", zh: "请运行：gatepost mode status" };
export const supervisorOff: Text = { en: "The supervisor is off in this project.", zh: "本项目未启用监督器。" };

export const switchOn: Text = {
  en: "A person must set `supervisor: true` in gatepost.yaml, then run: gatepost init",
  zh: "请由用户在 gatepost.yaml 中设置 `supervisor: true`，然后运行：gatepost init",
};

export const nextSession = (phase: string | undefined): Text => ({
  en: `the next session that acts takes it${phase ? `, at ${phase}` : ""}`,
  zh: `由下一个有动作的会话${phase ? `从 ${phase} ` : ""}接手`,
});

export const keptForResume: Text = {
  en: "cancelled; resume with `gatepost mode phase team-plan` or team-exec",
  zh: "已取消；可用 `gatepost mode phase team-plan` 或 team-exec 恢复",
};

export const notActive = (mode: string): Text => ({ en: `${mode} is not active.`, zh: `${mode} 未在运行。` });

export const whichSession = (sessions: readonly string[]): Text => ({
  en: `Several sessions run this mode; choose with --session: ${listed(sessions)}`,
  zh: `多个会话在运行此模式，请用 --session 选择：${listed(sessions)}`,
});

export const sessionOption: Text = { en: "Only this session", zh: "仅限此会话" };
