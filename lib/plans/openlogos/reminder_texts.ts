import { type Language, printable, type Text } from "../../core/text.ts";
import type { Step } from "./step.ts";

// OpenLogos's skills look for some phrases in one language whatever the locale, so those stand in both texts.

export const headline = (phase: Text, change: Text): Text => ({
  en: `Phase: ${phase.en} | ${change.en}`,
  zh: `阶段：${phase.zh} | ${change.zh}`,
});

export const allComplete: Text = { en: "all complete", zh: "全部完成" };

export const notNeeded: Text = { en: "no proposal needed before launch", zh: "上线前无需提案" };

export const noneActive: Text = { en: "no active proposal", zh: "没有活跃提案" };

export const unnamedActive: Text = { en: "an unnamed proposal is active", zh: "有一个未具名的活跃提案" };

export const active = (slug: string, step: Step): Text => ({
  en: `active proposal ${printable(slug)}, step ${step}`,
  zh: `活跃提案 ${printable(slug)}，步骤 ${step}`,
});

export const project = (name: string, locale: Language, lifecycle: string): Text => ({
  en: `Project: ${printable(name) || "(unnamed)"}. Locale: ${locale}. Lifecycle: ${lifecycle}.`,
  zh: `项目：${printable(name) || "（未命名）"}。Locale：${locale}。生命周期：${lifecycle}。`,
});

export const phase = (title: Text, skill: string): Text => ({
  en: `Current phase: ${title.en}. Suggested OpenLogos skill: ${skill}.`,
  zh: `当前阶段：${title.zh}。建议使用的 OpenLogos skill：${skill}。`,
});

export const noPhaseLeft: Text = { en: "Current phase: all complete.", zh: "当前阶段：全部完成。" };

export const OUTPUT_LANGUAGE: Readonly<Record<Language, Text>> = {
  en: { en: "Output language: English.", zh: "输出语言：英文。" },
  zh: { en: "Output language: Chinese.", zh: "输出语言：中文。" },
};

export const management = (state: Text): Text => ({
  en: `Change management: ${state.en}.`,
  zh: `变更管理：${state.zh}。`,
});

export const beforeLaunch: Text = management(notNeeded);

export const readyToLaunch: Text = {
  en: `${beforeLaunch.en} All phases are complete, so suggest \`gatepost launch\` (or \`openlogos launch\`).`,
  zh: `${beforeLaunch.zh}所有阶段均已完成，请建议运行 \`gatepost launch\`（或 \`openlogos launch\`）。`,
};

export const proposeFirst: Text = {
  en: "Change management: no active proposal. Before touching code, run `gatepost change new <slug>` " +
    "(or `openlogos change <slug>`).",
  zh: "变更管理：没有活跃提案。改动代码前，请先运行 `gatepost change new <slug>`（或 `openlogos change <slug>`）。",
};

export const guardNamesNothing = (file: string): Text => ({
  en: `Change management: ${file} exists but names no proposal. Run \`gatepost status\` first, and tell the user.`,
  zh: `变更管理：${file} 存在，但没有指明提案。请先运行 \`gatepost status\`，并告知用户。`,
});

export const prototypeException = (glob: string): Text => ({
  en: `Exception (例外): with ui_impact: true, a prototype (page-design 原型 delta) may be written now, at ` +
    `${printable(glob)}. No other delta may.`,
  zh: `例外：若 ui_impact: true，现在即可写 page-design 原型 delta（${printable(glob)}），其他 delta 仍不可写。`,
});

export const consent: Text = {
  en: "Merge, verify, smoke, archive, deployment and git push each need the user's consent.",
  zh: "merge、verify、smoke、archive、部署和 git push 都需要用户同意。",
};

/** `folder` is the proposal's, and `slug` is quoted for a shell. */
type Advice = (folder: string, slug: string) => Text;

const implement: Advice = (folder) => ({
  en: `Implement only the [code] section of ${folder}/tasks.md, and update that file as you go.`,
  zh: `只实现 ${folder}/tasks.md 的 [code] 部分，并随时更新该文件。`,
});

const deliver: Advice = () => ({
  en: "Deployment and smoke tests need human authorisation. Ask the user before running either.",
  zh: "部署和 smoke 测试需要人工授权。执行前请先询问用户。",
});

const archive: Advice = (_, slug) => ({
  en: `Ask the user to authorise \`gatepost change archive ${slug}\` (or \`openlogos archive ${slug}\`).`,
  zh: `请用户授权运行 \`gatepost change archive ${slug}\`（或 \`openlogos archive ${slug}\`）。`,
});

const stayWithin = (need: Text): Advice => (folder) => ({
  en: `${need.en} Check \`gatepost status\` first, and stay within the proposal in ${folder}.`,
  zh: `${need.zh}请先查看 \`gatepost status\`，不要超出 ${folder} 中提案的范围。`,
});

export const ADVICE: Readonly<Record<Step, Advice>> = {
  "writing": (folder) => ({
    en: `Fill in proposal.md and tasks.md in ${folder}, and edit only those for now. Do not write deltas.`,
    zh: `请填写 ${folder} 中的 proposal.md 和 tasks.md，暂时只改这两个文件。不要写 delta（Do not write deltas）。`,
  }),
  "ready-to-delta": () => ({
    en: "The plan awaits the user's approval (`gatepost approve plan`); then proceed to delta-writing. " +
      "Until then leave the source and logos/resources/** alone.",
    zh: "方案等待用户批准（`gatepost approve plan`），批准后再写 delta（proceed to delta-writing）。" +
      "在此之前不要改动源码和 logos/resources/**。",
  }),
  "delta-writing": (folder) => ({
    en: `Edit only deltas/** and tasks.md in ${folder}.`,
    zh: `只改 ${folder} 中的 deltas/** 和 tasks.md。`,
  }),
  "ready-to-merge": (folder, slug) => ({
    en: `Stop, and ask the user to authorise the merge: \`openlogos merge ${slug}\`, or without OpenLogos, ` +
      `apply the deltas to logos/resources and create ${folder}/SPEC_MERGED.`,
    zh: `请停下，并请用户授权合并：\`openlogos merge ${slug}\`；若未安装 OpenLogos，` +
      `则把 delta 应用到 logos/resources 并创建 ${folder}/SPEC_MERGED。`,
  }),
  "merge-generated": (folder) => ({
    en: `Follow ${folder}/MERGE_PROMPT.md, then write SPEC_MERGED beside it.`,
    zh: `按 ${folder}/MERGE_PROMPT.md 执行，然后在同一目录写入 SPEC_MERGED。`,
  }),
  "spec-complete-required": stayWithin({
    en: "There is no delta to merge; SPEC_MERGED marks the specification as complete.",
    zh: "没有需要合并的 delta；用 SPEC_MERGED 标记规格已完成。",
  }),
  "test-id-required": stayWithin({
    en: "The change needs code but names no test id (UT-, ST- or SMOKE-).",
    zh: "此变更需要代码，但没有写明测试 ID（UT-、ST- 或 SMOKE-）。",
  }),
  "ready-to-implement": stayWithin({
    en: "The [code] items must be planned, and then approved by the user (SLICES_APPROVED).",
    zh: "需要先规划 [code] 任务，再由用户批准（SLICES_APPROVED）。",
  }),
  "coding": implement,
  "ready-to-verify": implement,
  "verify-failed": implement,
  "ready-to-deploy": deliver,
  "ready-to-smoke": deliver,
  "smoke-failed": deliver,
  "verify-passed": archive,
  "deploy-done": archive,
  "smoke-passed": archive,
};
