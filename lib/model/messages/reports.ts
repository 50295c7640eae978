import type { Effect } from "../effect.ts";
import type { Text } from "../text.ts";

export const hookSummary: Text = {
  en: "Answer one hook event from stdin (hosts call this)",
  zh: "处理 stdin 中的一个钩子事件（由宿主调用）",
};
export const hostOption: Text = {
  en: "The host's protocol: claude, codex, kimi or gemini",
  zh: "宿主协议：claude、codex、kimi 或 gemini",
};
export const optInOption: Text = {
  en: "Pass in projects without gatepost.yaml",
  zh: "没有 gatepost.yaml 的项目一律放行",
};
export const gitOption: Text = {
  en: "Act as a Git hook: pre-commit or pre-push",
  zh: "作为 Git 钩子运行：pre-commit 或 pre-push",
};

export const explainSummary: Text = {
  en: "Show what a command or a write would do, and the verdict; runs nothing",
  zh: "说明一条命令或一次写入的影响与判定；不会执行",
};
export const pathOption: Text = { en: "Explain a write to this file", zh: "说明对此文件的写入" };
export const powershellOption: Text = { en: "Read the command as PowerShell", zh: "按 PowerShell 解析命令" };
export const effects: Text = { en: "Effects:", zh: "影响：" };
export const onlyReads: Text = { en: "Effects: none, it only reads.", zh: "影响：无，仅读取。" };
export const passes = (workflow: string | undefined): Text =>
  workflow
    ? { en: `Verdict: passes (${workflow}).`, zh: `判定：放行（${workflow}）。` }
    : { en: "Verdict: passes (no project here).", zh: "判定：放行（此处没有项目）。" };
export const refuses = (workflow: string): Text => ({
  en: `Verdict: refused (${workflow}).`,
  zh: `判定：拒绝（${workflow}）。`,
});

export const KINDS: Readonly<Record<Effect["kind"], Text>> = {
  write: { en: "writes", zh: "写入" },
  run: { en: "runs", zh: "运行" },
  stage: { en: "stages with", zh: "暂存" },
  commit: { en: "commits with", zh: "提交" },
  git: { en: "changes the repository with", zh: "改动仓库" },
  release: { en: "releases with", zh: "发布" },
  gatepost: { en: "runs", zh: "运行" },
  unknown: { en: "may change anything through", zh: "无法判断" },
  tool: { en: "calls", zh: "调用" },
};

export const logSummary: Text = { en: "List past refusals, approvals and checks", zh: "列出过去的拒绝、批准和检查" };
export const typeOption = (types: readonly string[]): Text => ({
  en: `Only these: ${types.join(", ")}`,
  zh: `仅显示这些类型：${types.join("、")}`,
});
export const codeOption: Text = { en: "Only codes that contain this text", zh: "仅显示包含此文本的代码" };
export const fromHostOption: Text = { en: "Only from this host", zh: "仅显示来自此宿主的记录" };
export const sessionOption: Text = { en: "Only from this session", zh: "仅显示此会话的记录" };
export const taskOption: Text = { en: "Only about this task", zh: "仅显示此任务的记录" };
export const sinceOption: Text = {
  en: "Only since a date, or an age such as 30m, 2h or 7d",
  zh: "起始日期，或 30m、2h、7d 这样的时长",
};
export const limitOption: Text = { en: "The newest N entries (default 50)", zh: "最新的 N 条（默认 50）" };
export const emptyLog: Text = { en: "Nothing has been logged that matches.", zh: "没有符合条件的记录。" };
export const badSince: Text = {
  en: "--since takes a date such as 2026-01-31, or an age such as 30m, 2h or 7d.",
  zh: "--since 需要 2026-01-31 这样的日期，或 30m、2h、7d 这样的时长。",
};
export const badLimit: Text = { en: "--limit takes a whole number above 0.", zh: "--limit 需要大于 0 的整数。" };
