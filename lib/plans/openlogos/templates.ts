import type { Language, Text } from "../../core/text.ts";
import { LOGOS_CONFIG } from "../../project/root.ts";
import { PROJECT_FILE } from "./location.ts";
import { DEPLOYS_LABEL, HEADINGS, SMOKE_LABEL } from "./proposal.ts";
import { STOCK_ITEMS } from "./tasks.ts";

const UI_BLOCK =
  '```yaml\nui_impact: false\ndesign_system_mode: generated\ndesign_system_fallback_reason: ""\npages: []\n```';

const BODIES: Readonly<Record<keyof typeof HEADINGS, Text>> = {
  reason: { en: "[The problem or request behind this change]", zh: "[促成这次变更的问题或需求]" },
  type: {
    en: "[requirement-level / design-level / interface-level / code-level]",
    zh: "[需求级 / 设计级 / 接口级 / 代码级]",
  },
  scope: {
    en: "- Documents: [list]\n- Interfaces and data: [list]\n- Code and tests: [list]",
    zh: "- 文档：[列表]\n- 接口与数据：[列表]\n- 代码与测试：[列表]",
  },
  deployment: {
    en: `- ${DEPLOYS_LABEL.en}: yes / no
- Deployment reason: [why, or why not]
- Affected environments: [list]
- Data migration involved: yes / no
- Rollback plan required: yes / no
- ${SMOKE_LABEL.en}: yes / no`,
    zh: `- ${DEPLOYS_LABEL.zh}：是 / 否
- 部署原因：[需要或不需要的理由]
- 影响环境：[列表]
- 是否涉及数据迁移：是 / 否
- 是否需要回滚预案：是 / 否
- ${SMOKE_LABEL.zh}：是 / 否`,
  },
  ui: { en: UI_BLOCK, zh: UI_BLOCK },
  summary: { en: "[What will be different afterwards]", zh: "[变更完成后会有什么不同]" },
};

/** `date` is `YYYY-MM-DD`. */
export function proposalTemplate(language: Language, slug: string, module: string, date: string): string {
  const title = { en: `Change proposal: ${slug}`, zh: `变更提案：${slug}` };
  const sections = (Object.keys(HEADINGS) as (keyof typeof HEADINGS)[])
    .map((key) => `## ${HEADINGS[key][language]}\n\n${BODIES[key][language]}\n`);
  return [`# ${title[language]}\n`, `> module: ${module} | created: ${date}\n`, ...sections].join("\n");
}

export function tasksTemplate(language: Language): string {
  const { design, code } = STOCK_ITEMS;
  return {
    en: `# Tasks

<!-- Replace each item with real ones. Drop a section that does not apply; add "## [deploy]" if this is deployed. -->

## [delta] Changes to the specification

- [ ] ${design.en}

## [code] Changes to the code

- [ ] ${code.en}
`,
    zh: `# 任务

<!-- 请把每一项换成真实任务。不适用的小节可以删去；需要部署时请加上“## [deploy]”。 -->

## [delta] 规格变更

- [ ] ${design.zh}

## [code] 代码变更

- [ ] ${code.zh}
`,
  }[language];
}

/** The files of a launched project, by root-relative path, so that its code is guarded from the first call. */
export function scaffoldFiles(name: string, language: Language): Record<string, string> {
  const note = {
    en: "launched: code changes need a proposal; initial: they are free",
    zh: "launched：改代码需要提案；initial：不受限制",
  };
  return {
    [LOGOS_CONFIG]: `${JSON.stringify({ name, locale: language, documents: {} }, null, 2)}\n`,
    [PROJECT_FILE]: `project:
  name: ${JSON.stringify(name)}
  methodology: OpenLogos
modules:
  - id: core
    name: Core
    lifecycle: launched # ${note[language]}
    bootstrap: adopted
`,
  };
}
