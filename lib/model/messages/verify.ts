import { joinText, listed, printable, type Text, verbatim } from "../text.ts";

export const summary: Text = {
  en: "Gate a branch in CI, from committed files alone\n" +
    "Takes the rules from the base commit, reruns the checks, and wants changed code to bring its task, proposal or waiver.",
  zh:
    "在 CI 中仅凭已提交的文件为分支把关\n采用基准提交的规则，重新运行检查，并要求代码改动带有对应的任务、提案或豁免。",
};

export const baseOption: Text = {
  en: "The branch or commit that HEAD is to be merged into",
  zh: "HEAD 将要合入的分支或提交",
};

export const unknownRevision = (revision: string): Text => ({
  en: `"${printable(revision)}" names no commit in this clone.`,
  zh: `此克隆中没有名为 "${printable(revision)}" 的提交。`,
});

export const noSharedHistory = (revision: string): Text => ({
  en: `HEAD shares no history with "${printable(revision)}" in this clone.`,
  zh: `在此克隆中，HEAD 与 "${printable(revision)}" 没有共同历史。`,
});

export const fetchHistory: Text = {
  en: "Check the name, and fetch the full history (in GitHub Actions, fetch-depth: 0).",
  zh: "请核对名称，并拉取完整历史（GitHub Actions 中设置 fetch-depth: 0）。",
};

export const nothingToVerify: Text = {
  en: "Nothing to verify: the base commit has no gatepost.yaml, and HEAD configures no check.",
  zh: "没有可验证的内容：基准提交没有 gatepost.yaml，HEAD 也未配置检查。",
};

export const noPolicy: Text = {
  en: "the base commit has no gatepost.yaml, so only the checks of HEAD apply",
  zh: "基准提交没有 gatepost.yaml，因此只适用 HEAD 的检查",
};

export const codeIsFree: Text = { en: "the base commit asks for no plan", zh: "基准提交不要求计划" };
export const noCode: Text = { en: "no code changed", zh: "没有代码改动" };

export const coveredBy = (path: string): Text => ({
  en: `the code is covered by ${printable(path)}`,
  zh: `代码改动由 ${printable(path)} 覆盖`,
});

function aside(en: string, zh: string, names: readonly string[]): Text {
  return names.length > 0 ? { en: ` (${en}: ${listed(names)})`, zh: `（${zh}：${listed(names)}）` } : verbatim("");
}

export const noProposal = (code: readonly string[], archived: readonly string[]): Text =>
  joinText([
    { en: `code changed with no proposal: ${listed(code)}`, zh: `代码有改动但没有提案：${listed(code)}` },
    aside("archived before this branch", "在本分支之前已归档", archived),
  ], "");

export const addProposal: Text = {
  en: "commit the proposal's folder under logos/changes; to start one: gatepost change new SLUG",
  zh: "提交 logos/changes 下的提案目录；新建提案：gatepost change new SLUG",
};

export const noTask = (code: readonly string[], open: readonly string[], finished: readonly string[]): Text =>
  joinText([
    {
      en: `code changed with no waiver and no task that reaches 01-09 satisfied on this branch: ${listed(code)}`,
      zh: `代码有改动，但既没有豁免，也没有在本分支上满足 01-09 的任务：${listed(code)}`,
    },
    aside("not satisfied", "未满足", open),
    aside("finished before this branch", "在本分支之前已完成", finished),
  ], "");

export const newTask: Text = {
  en:
    "add this change to that task's 08-review.md and have it approved again, or give it its own: gatepost task start ID",
  zh: "把本次改动写入该任务的 08-review.md 并重新批准，或为它另建任务：gatepost task start ID",
};

export const addTask: Text = {
  en: "commit the task's approved documents under docs/, or have a person run: gatepost approve waiver --reason TEXT",
  zh: "提交 docs/ 下已批准的任务文档，或请人运行：gatepost approve waiver --reason 理由",
};

export const noChecks: Text = {
  en: "The base commit configures no check, so none was run.",
  zh: "基准提交未配置检查，因此没有运行任何检查。",
};

export const usingClone = (files: readonly string[]): Text => ({
  en: `Checking a temporary clone of HEAD, since these are not committed: ${listed(files)}`,
  zh: `以下文件尚未提交，因此改在 HEAD 的临时克隆中检查：${listed(files)}`,
});

export const passed = (revision: string): Text => ({
  en: `HEAD passes the rules of ${printable(revision)}.`,
  zh: `HEAD 符合 ${printable(revision)} 的规则。`,
});

export const notPassed = (revision: string): Text => ({
  en: `HEAD does not pass the rules of ${printable(revision)}.`,
  zh: `HEAD 不符合 ${printable(revision)} 的规则。`,
});
