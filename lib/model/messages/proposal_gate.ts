import { printable, type Text } from "../text.ts";
import type { Advice } from "../verdict.ts";

function blocked(en: string, zh: string): Text {
  return { en: `⛔ Change management: ${en}`, zh: `⛔ 变更管理拦截：${zh}` };
}

export const noProposal: Advice = {
  message: blocked(
    "this project is launched and no change proposal is active. Open one first (with OpenLogos: openlogos change <slug>).",
    "项目已 launched，当前没有活跃的变更提案。请先创建提案（使用 OpenLogos 时：openlogos change <slug>）。",
  ),
  fix: {
    en: "Open a proposal, named after the change: gatepost change new my-change",
    zh: "请按变更内容命名并创建提案：gatepost change new my-change",
  },
};

const approvePlan = (slug: string): Text => ({
  en: `Finish proposal.md and tasks.md in logos/changes/${slug}, then ask the person to approve: gatepost approve plan`,
  zh: `请先完成 logos/changes/${slug} 下的 proposal.md 和 tasks.md，再请用户批准：gatepost approve plan`,
});

export const earlyDelta = (slug: string): Advice => ({
  message: blocked(
    `proposal ${slug} is in its plan stage. Until PLAN_APPROVED exists, the only deltas are the prototypes ` +
      "prd/2-product-design/2-page-design/*.html.",
    `提案 ${slug} 处于 plan 阶段。在 PLAN_APPROVED 出现之前，只能写原型 delta：prd/2-product-design/2-page-design/*.html。`,
  ),
  fix: approvePlan(slug),
  needsPerson: true,
});

export const planUnapproved = (slug: string): Advice => ({
  message: blocked(
    `proposal ${slug} is in its plan stage, and this project keeps code closed until PLAN_APPROVED exists.`,
    `提案 ${slug} 处于 plan 阶段，本项目要求 PLAN_APPROVED 出现之后才能改代码。`,
  ),
  fix: approvePlan(slug),
  needsPerson: true,
});

export const planChanged = (slug: string): Advice => ({
  message: blocked(
    `proposal.md of ${slug} has changed since a person approved it, so the proposal is back in its plan stage.`,
    `提案 ${slug} 的 proposal.md 在用户批准之后有改动，提案已回到 plan 阶段。`,
  ),
  fix: {
    en: "Undo that change, or ask the person to approve it: gatepost approve plan",
    zh: "请撤销该改动，或请用户批准：gatepost approve plan",
  },
  needsPerson: true,
});

export const refusedCommand = (commands: readonly string[]): Text => {
  const start = printable(commands.join("; ").slice(0, 120).toWellFormed());
  return { en: `Command: ${start}`, zh: `命令：${start}` };
};
