import type { EvidenceKind, EvidenceState } from "../checks/evidence.ts";
import { evidenceState } from "../checks/messages.ts";
import { listed, printable, type Text } from "../core/text.ts";

export const heading = (task: string | undefined): Text =>
  task
    ? { en: `Gatepost asks for your approval, for task ${task}:`, zh: `Gatepost 请你批准（任务 ${task}）：` }
    : { en: "Gatepost asks for your approval:", zh: "Gatepost 请你批准：" };

export const lineCount = (lines: number): Text => ({ en: `${lines} lines`, zh: `${lines} 行` });
export const unchanged: Text = { en: "as last approved", zh: "与上次批准时相同" };

export const changedLines = (added: number, removed: number): Text => ({
  en: `+${added} -${removed} lines since the last approval`,
  zh: `自上次批准 +${added} -${removed} 行`,
});

export const review = (files: readonly string[], cut: boolean): Text =>
  files.length === 0 ? { en: "Pass the review of the code as committed", zh: "通过对已提交代码的审查" } : {
    en: `Pass the review of ${listed(files)}${
      cut ? " (too long to show whole: see git status and git diff HEAD)" : ""
    }`,
    zh: `通过对 ${listed(files)} 的审查${cut ? "（太长，无法完整显示：请查看 git status 和 git diff HEAD）" : ""}`,
  };

export const release = (
  head: string | undefined,
  uncommitted: number,
  checks: readonly (readonly [EvidenceKind, EvidenceState | undefined])[],
): Text => {
  const states = (language: keyof Text): string =>
    checks.map(([kind, state]) => `; ${kind} ${state ? evidenceState(state)[language] : "?"}`).join("");
  return {
    en: `Release ${head ?? "the worktree"}${uncommitted > 0 ? ` with ${uncommitted} uncommitted file(s)` : ""}${
      states("en")
    }`,
    zh: `发布 ${head ?? "工作区"}${uncommitted > 0 ? `，含 ${uncommitted} 个未提交的文件` : ""}${states("zh")}`,
  };
};

export const waiver = (reason: string): Text => ({
  en: `Waive the task, its stages and the review until the next commit: ${printable(reason)}`,
  zh: `在下一次提交之前豁免任务、各阶段和审查：${printable(reason)}`,
});

export const refusal = (subject: string, code: string, at: string): Text => ({
  en: `Allow once: ${printable(subject)} (refused at ${at} as ${code})`,
  zh: `允许一次：${printable(subject)}（于 ${at} 被拒绝，代码 ${code}）`,
});

export const byPerson: Text = { en: "approved by a person", zh: "已由用户批准" };

export const approved = (names: readonly string[]): Text => ({
  en: `Approved: ${names.join(", ")}.`,
  zh: `已批准：${names.join("、")}。`,
});

export const nothingToApprove: Text = { en: "All that was named is approved already.", zh: "所列内容均已获批准。" };
export const notRecorded: Text = { en: "The approval was not recorded.", zh: "批准未被记录。" };
export const seeStatus: Text = { en: "Next: gatepost status", zh: "下一步：gatepost status" };

export const runItAgain: Text = {
  en: "Next: run the refused command again, unchanged. It passes once.",
  zh: "下一步：原样重新运行被拒绝的命令，仅限一次。",
};

export const commitWaiver = (path: string): Text => ({
  en: `Next: make the change, run "gatepost check", and commit it together with the record: git add ${path}`,
  zh: `下一步：完成修改，运行“gatepost check”，并连同记录一起提交：git add ${path}`,
});

export const changedMeanwhile: Text = {
  en: "The content changed after it was shown.",
  zh: "内容在展示之后发生了变化。",
};

export const askAgain: Text = {
  en: "Run the same command again to see it as it is now.",
  zh: "请重新运行同一命令，查看最新内容。",
};

export const unknownOption = (word: string): Text => ({
  en: `"gatepost approve" has no option ${printable(word)}.`,
  zh: `“gatepost approve”没有选项 ${printable(word)}。`,
});

export const notApprovable = (word: string | undefined, workflow: string): Text =>
  word === undefined ? { en: "Say what to approve.", zh: "请说明要批准什么。" } : {
    en: `The ${workflow} workflow has no "${printable(word)}" to approve.`,
    zh: `${workflow} 工作流中没有可批准的“${printable(word)}”。`,
  };

export const chooseFrom = (choices: readonly string[]): Text => ({
  en: `Name a refusal's id or any of ${choices.join(", ")}, as in: gatepost approve ${choices[0]}`,
  zh: `请给出某次拒绝的 id，或 ${choices.join("、")} 中的任意项，例如：gatepost approve ${choices[0]}`,
});

export const misplacedSkip: Text = {
  en: "Give either --skip or --inherit, and only with stages.",
  zh: "--skip 和 --inherit 只能二选一，且只能用于阶段。",
};

export const skipExample: Text = {
  en: 'For example: gatepost approve 05-06 --skip "a one-line change"',
  zh: '例如：gatepost approve 05-06 --skip "只改一行"',
};

export const misplacedReason: Text = {
  en: "A waiver needs --reason, and nothing else takes it.",
  zh: "豁免必须带 --reason，其他批准不接受该选项。",
};

export const waiverExample: Text = {
  en: 'For example: gatepost approve waiver --reason "fix a typo"',
  zh: '例如：gatepost approve waiver --reason "修正错字"',
};

export const badReason = (most: number): Text => ({
  en: `A reason has 1 to ${most} characters.`,
  zh: `理由须为 1 到 ${most} 个字符。`,
});

export const unknownRefusal = (id: string): Text => ({
  en: `This project has no open refusal ${id}.`,
  zh: `本项目没有待处理的拒绝 ${id}。`,
});

export const seeLog: Text = { en: "See the recent ones: gatepost log", zh: "查看最近的拒绝：gatepost log" };
