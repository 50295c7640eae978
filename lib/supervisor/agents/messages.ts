import { printable, type Text } from "../../core/text.ts";
import type { InterventionType } from "./states.ts";

/** `detail` is a tool's name for a deadlock, the amounts for a cost, and a path for a conflict. */
export function intervention(type: InterventionType, detail: string): Text {
  const shown = printable(detail);
  const causes: Record<InterventionType, Text> = {
    timeout: { en: `nothing was heard from it for ${shown} min`, zh: `${shown} 分钟内没有任何活动` },
    orphan: { en: "its session ended while it was running", zh: "会话已结束而它仍在运行" },
    deadlock: { en: `it repeated one identical call (${shown})`, zh: `重复了完全相同的调用（${shown}）` },
    excessive_cost: { en: `its cost is over the limit (${shown})`, zh: `费用超过上限（${shown}）` },
    file_conflict: { en: `another running subagent also writes ${shown}`, zh: `另一个运行中的子智能体也在写 ${shown}` },
  };
  return causes[type];
}

export const interrupted = (cause: Text): Text => ({
  en: `Gatepost interrupted this subagent: ${cause.en}.`,
  zh: `Gatepost 中断了此子智能体：${cause.zh}。`,
});

export const terminated = (cause: Text): Text => ({
  en: `Gatepost stopped this subagent: ${cause.en}.`,
  zh: `Gatepost 终止了此子智能体：${cause.zh}。`,
});

export const doSomethingElse: Text = {
  en: "Use the result you already have, take a different step, or end your turn and report what is in the way.",
  zh: "请使用已有的结果、换一个步骤，或结束本轮并报告遇到的阻碍。",
};

export const reportBack: Text = {
  en: "Every further call will be refused. End your turn now and report what is done and what is left.",
  zh: "之后的调用都会被拒绝。请立即结束本轮，并报告已完成和未完成的工作。",
};

export const warning = (cause: Text): Text => ({ en: `Warning: ${cause.en}.`, zh: `警告：${cause.zh}。` });
