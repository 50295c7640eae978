import type { Task } from "../task.ts";
import { listed, printable, type Text } from "../text.ts";

export const summary: Text = {
  en: "Show each gate, why it is open or closed, and the next command",
  zh: "显示各门禁的开闭状态、原因和下一条命令",
};

export const heading = (workflow: string, root: string): Text => ({
  en: `Workflow ${workflow} in ${printable(root)}`,
  zh: `工作流 ${workflow}，位于 ${printable(root)}`,
});

export const task = ({ id, type, specSystem, specRef }: Task): Text => {
  const spec = specRef ? `${specSystem} ${printable(specRef)}` : "none";
  return { en: `Task ${id} (${type}, spec: ${spec})`, zh: `任务 ${id}（${type}，规格：${spec}）` };
};

export const waiver = (reason: string): Text => ({
  en: `Waiver until the next commit: ${printable(reason)}`,
  zh: `豁免有效至下一次提交：${printable(reason)}`,
});

export const proposal = (slug: string, step: string): Text => ({
  en: `Proposal ${printable(slug)}, at step ${step}`,
  zh: `提案 ${printable(slug)}，当前步骤 ${step}`,
});

export const stages: Text = { en: "Stages", zh: "阶段" };
export const evidence: Text = { en: "Evidence", zh: "证据" };
export const gates: Text = { en: "Gates", zh: "门禁" };
export const open: Text = { en: "open", zh: "已开" };

export const skipped = (reason: string): Text => ({
  en: `skipped: ${printable(reason)}`,
  zh: `已跳过：${printable(reason)}`,
});

export const age = (milliseconds: number): Text => {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return { en: "recorded just now", zh: "刚刚记录" };
  if (minutes < 120) return { en: `recorded ${minutes} min ago`, zh: `${minutes} 分钟前记录` };
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  return hours < 48
    ? { en: `recorded ${hours} h ago`, zh: `${hours} 小时前记录` }
    : { en: `recorded ${days} days ago`, zh: `${days} 天前记录` };
};

export const next = (step: Text): Text => ({ en: `Next: ${step.en}`, zh: `下一步：${step.zh}` });

export const codeThen = (step: Text): Text => ({
  en: `Finish the code, if any is left. ${step.en}`,
  zh: `请先完成剩余的代码。${step.zh}`,
});

export const commitNow: Text = {
  en: "Stage the work and its documents with git add, then commit it with a plain: git commit",
  zh: "请先用 git add 暂存改动及其文档，再单独执行：git commit",
};

export const nothingToCommit: Text = { en: "Nothing is waiting to be committed.", zh: "没有待提交的改动。" };

export const endTask: Text = {
  en: "All is committed. Unless a release is to follow, end the task: gatepost task done",
  zh: "改动均已提交。若接下来不发布，请结束任务：gatepost task done",
};

export const carryOn: Text = { en: "Carry on; no proposal is needed now.", zh: "请继续，目前不需要提案。" };

export const stagesRule: Text = {
  en: "Gatepost gates this project: code needs approved stages 01-07, a commit needs 08-09 and fresh checks, " +
    "a release a person's acceptance. Reading and docs/ are always open. See where things stand: gatepost status",
  zh: "本项目由 Gatepost 把关：写代码需 01-07 阶段获批，提交需 08-09 阶段及最新检查，发布需用户验收。" +
    "阅读和 docs/ 始终开放。查看现状：gatepost status",
};

export const checksRule: Text = {
  en:
    "Gatepost gates this project: a release needs a person's approval, and a commit needs a fresh pass of: gatepost check",
  zh: "本项目由 Gatepost 把关：发布需用户批准，提交前需通过：gatepost check",
};

export const discovery = (type: string, status: string, systems: readonly string[], selected = "none"): Text => ({
  en: `Project: ${type}; spec tools: ${systems.join(", ") || "none"}; selected: ${selected} (${status}).`,
  zh: `项目：${type}；规格工具：${systems.join("、") || "none"}；已选：${selected}（${status}）。`,
});

export const mustChoose: Text = {
  en: "Ask the person which spec tool is the source of truth.",
  zh: "请用户选择以哪个规格工具为事实源。",
};

export const unbound: Text = {
  en: "No task is bound. Classify the work (--type read_only, simple_change, important_change or incident) " +
    "before changing code or tests: gatepost task start my-task",
  zh: "尚未绑定任务。改动代码或测试前请先判定类型（--type read_only、simple_change、important_change 或 incident）" +
    "：gatepost task start my-task",
};

export const projectStages = (states: readonly string[]): Text => ({
  en: `Project stages: ${states.join(", ")}.`,
  zh: `项目阶段：${states.join("、")}。`,
});

export const recoverable = (id: string, parent: string | undefined, stage = "-"): Text => ({
  en: `Unfinished${parent ? `, a child of ${printable(parent)}` : ""}, next stage ${stage}: gatepost task resume ${id}`,
  zh: `未完成${parent ? `（父任务 ${printable(parent)}）` : ""}，下一阶段 ${stage}：gatepost task resume ${id}`,
});

export const moreTasks = (count: number): Text => ({
  en: `And ${count} more: gatepost task list`,
  zh: `另有 ${count} 个：gatepost task list`,
});

export const nextStage = (stage: string): Text => ({ en: `Next stage: ${stage}.`, zh: `下一阶段：${stage}。` });

export const reassess = (id: string): Text => ({
  en: `Task ${id} is bound. If this request changes its scope or its spec, update the documents or start another task.`,
  zh: `已绑定任务 ${id}。若此请求改变了范围或规格，请更新文档或另开任务。`,
});

export const stillNeeded = (kinds: readonly string[]): Text => ({
  en: `Before a commit, a real check result is still needed for: ${listed(kinds)}.`,
  zh: `提交之前仍需要真实的检查结果：${listed(kinds)}。`,
});
