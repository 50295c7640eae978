import type { Language, Text } from "../../../core/text.ts";
import { type Fields, metadataSection } from "./metadata.ts";
import type { Module } from "./modules.ts";
import { isProjectStage, type StageId } from "./stage.ts";

interface Template {
  readonly title: Text;
  readonly purpose: Text;
  /** The sections from 2 on. */
  body(task: string, modules: readonly string[]): Text;
}

type Section = readonly [titleEn: string, titleZh: string, bodyEn: string, bodyZh: string];

function numbered(...sections: Section[]): Text {
  return {
    en: sections.map(([title, , body], index) => `## ${index + 2}. ${title}\n\n${body}`).join("\n\n"),
    zh: sections.map(([, title, , body], index) => `## ${index + 2}. ${title}\n\n${body}`).join("\n\n"),
  };
}

const TEMPLATES: Readonly<Record<StageId, Template>> = {
  "01-requirements": {
    title: { en: "Requirements", zh: "需求分析" },
    purpose: {
      en: "What must be true when this task is done. Repeat the requirement block for each one, counting up its id.",
      zh: "说明任务完成时必须成立的事。每条需求重复一次需求块，编号递增。",
    },
    body: (task) =>
      numbered(
        ["Scope", "范围", "{{The problem, who has it, and what is left out}}", "{{要解决的问题、谁遇到它、哪些不做}}"],
        [
          "Requirements",
          "需求",
          `### Requirement: {{short name}}\n\n\`${task}/REQ-1\` The system SHALL {{observable behaviour}}.\n\n` +
          "#### Scenario: {{short name}}\n\n- WHEN {{condition}}\n- THEN {{outcome}}",
          `### Requirement: {{简短名称}}\n\n\`${task}/REQ-1\` 系统 SHALL {{可观察的行为}}。\n\n` +
          "#### Scenario: {{简短名称}}\n\n- WHEN {{条件}}\n- THEN {{结果}}",
        ],
        ["Acceptance", "验收标准", "{{How a person will check the result}}", "{{人如何确认结果}}"],
      ),
  },
  "02-architecture": {
    title: { en: "Architecture", zh: "架构设计" },
    purpose: {
      en: "The decisions that all tasks share. Append to it; a change asks for open tasks to be approved again.",
      zh: "记录所有任务共用的决策。只追加；改动后，未完成的任务需要重新批准。",
    },
    body: (task) =>
      numbered(
        ["Choices", "技术选型", "{{Languages, frameworks and storage, and why}}", "{{语言、框架、存储及理由}}"],
        [
          "Decisions",
          "ADR 列表",
          `- ADR-1 | feature: ${task} | status: proposed | {{the decision and its reason}}`,
          `- ADR-1 | feature: ${task} | 状态: proposed | {{决策及理由}}`,
        ],
        ["Module boundaries", "模块边界", "{{The modules, and which may use which}}", "{{有哪些模块，谁可以依赖谁}}"],
      ),
  },
  "03-solution": {
    title: { en: "Solution", zh: "技术方案" },
    purpose: { en: "How the requirements will be met, and why this way.", zh: "说明如何满足需求，以及为什么这样做。" },
    body: () =>
      numbered(
        ["Approach", "方案", "{{The approach, and the alternative that lost}}", "{{采用的做法，以及放弃的备选}}"],
        ["Interfaces", "接口", "{{What callers or users will see change}}", "{{调用方或用户会看到的变化}}"],
        ["Risks", "风险", "{{What could go wrong, and the answer to it}}", "{{可能出什么问题，如何应对}}"],
      ),
  },
  "04-testcases": {
    title: { en: "Test cases", zh: "测试用例" },
    purpose: {
      en: "At least one case for each requirement. Write the test files first: they must exist, though they may fail.",
      zh: "每条需求至少对应一个用例。请先写测试文件：文件必须存在，但可以暂不通过。",
    },
    body: (task) =>
      numbered(
        ["Scope", "测试范围", "{{What the tests cover, and at what level}}", "{{测试覆盖什么，在哪一层}}"],
        [
          "Traceability",
          "需求追溯",
          `### Case 1: {{what it proves}}\n\n- REQ: ${task}/REQ-1\n- Test file: {{path from the project root}}`,
          `### 用例 1: {{要证明什么}}\n\n- REQ: ${task}/REQ-1\n- 测试文件: {{相对项目根目录的路径}}`,
        ],
        ["Notes", "备注", "{{What is not tested, and why}}", "{{哪些没有测，为什么}}"],
      ),
  },
  "05-hld": {
    title: { en: "High-level design", zh: "概要设计" },
    purpose: { en: "The parts that change, and how they work together.", zh: "说明哪些部分会变，以及它们如何协作。" },
    body: () =>
      numbered(
        ["Components", "组件", "{{Each new or changed part, and its job}}", "{{新增或修改的部分及其职责}}"],
        ["Interactions", "交互", "{{The path of one request through them}}", "{{一次请求如何流经这些部分}}"],
        ["Non-functional needs", "非功能需求", "{{Speed, security, compatibility}}", "{{性能、安全、兼容性}}"],
      ),
  },
  "06-lld": {
    title: { en: "Low-level design", zh: "详细设计" },
    purpose: { en: "Enough detail to write the code from.", zh: "给出足以照着写代码的细节。" },
    body: () =>
      numbered(
        ["Details", "实现细节", "{{The files, types and functions to change}}", "{{要改的文件、类型和函数}}"],
        ["APIs", "API", "{{Signatures, data formats and errors}}", "{{签名、数据格式和错误}}"],
        ["Edge cases", "边界情况", "{{Empty, huge, concurrent or failing input}}", "{{空、超大、并发或出错的输入}}"],
      ),
  },
  "07-standards": {
    title: { en: "Coding standards", zh: "编码规范" },
    purpose: {
      en: "The rules that all code follows, with a section for each module. Append to it.",
      zh: "记录所有代码遵守的规则，每个模块一节。只追加。",
    },
    body: (_, modules) => {
      const each = (hint: string): string =>
        modules.map((name, index) => `### 2.${index + 1} ${name}\n\n{{${hint}}}`).join("\n\n");
      return numbered(
        [
          "Standards",
          "规范集",
          each("Formatter, linter, naming and test conventions"),
          each("格式化、静态检查、命名和测试约定"),
        ],
        ["Amendments", "修订记录", "None yet.", "暂无。"],
      );
    },
  },
  "08-review": {
    title: { en: "Code review", zh: "代码审查" },
    purpose: {
      en:
        "What a review of the finished code found. Repeat the finding block for each, or delete it if there are none.",
      zh: "记录对完成代码的审查结果。每个发现重复一次发现块；没有发现则删除它。",
    },
    body: () =>
      numbered(
        ["Scope", "审查范围", "{{The files reviewed, and by whom or what}}", "{{审查了哪些文件，由谁或什么工具审查}}"],
        [
          "Findings",
          "审查发现",
          "### Finding 1: {{the problem, with file and line}}\n\n- Conclusion: {{fix, wontfix or deferred}}",
          "### 发现 1: {{问题及其文件和行号}}\n\n- 结论: {{fix、wontfix 或 deferred}}",
        ],
        ["Conclusion", "审查结论", "{{Whether it is ready to commit}}", "{{是否可以提交}}"],
      ),
  },
  "09-docs": {
    title: { en: "Documentation", zh: "文档生成" },
    purpose: { en: "What was written for those who use or maintain this.", zh: "记录为使用者和维护者写了什么。" },
    body: () =>
      numbered(
        ["Inventory", "文档清单", "{{Pages added or changed, or why none}}", "{{新增或修改的文档；没有则说明原因}}"],
        ["Log", "变更记录", "{{The change as a user would describe it}}", "{{用用户的话描述这次变更}}"],
      ),
  },
  "10-release": {
    title: { en: "Release", zh: "部署交付" },
    purpose: {
      en: "The release being prepared. The content table has a row for each task that ships in it.",
      zh: "描述正在准备的发布。发布内容表中，每个随本次发布的任务占一行。",
    },
    body: (task) =>
      numbered(
        ["Version", "版本", "{{The version, and where it is published}}", "{{版本号及发布位置}}"],
        [
          "Release content",
          "发布内容",
          `| Feature | Change | Notes |\n|:---|:---|:---|\n| ${task} | {{what users get}} | - |`,
          `| 功能 (feature) | 变更 | 备注 |\n|:---|:---|:---|\n| ${task} | {{用户得到什么}} | - |`,
        ],
        ["Evidence", "发布证据", "{{What was tried beyond the checks}}", "{{除自动检查外还验证了什么}}"],
        ["Rollback", "回滚方案", "{{How to undo this release}}", "{{如何撤销本次发布}}"],
      ),
  },
};

const FRAME = {
  en: {
    about: "## 1. About this document",
    purpose: "### 1.1 Purpose",
    use: "### 1.2 Use",
    advice:
      "Replace each placeholder in double braces; one line is often enough. Only `gatepost` edits the table below.",
    footer: "**Document version**: 1",
  },
  zh: {
    about: "## 1. 文档说明",
    purpose: "### 1.1 目的",
    use: "### 1.2 用法",
    advice: "请替换每个双花括号占位符，通常一行即可。下表只由 `gatepost` 修改。",
    footer: "**文档版本**：1",
  },
} as const;

export interface Blank {
  readonly language: Language;
  readonly taskId: string;
  /** The task's terms, which only its requirements document carries in full. */
  readonly terms: Fields;
  /** Asked for only by the coding standards, since finding them walks the project. */
  modules(): readonly Module[];
}

/** A new, pending stage document. */
export function stageTemplate(stage: StageId, { language, taskId, terms, modules }: Blank): string {
  const { title, purpose, body } = TEMPLATES[stage];
  const frame = FRAME[language];
  const shared = isProjectStage(stage);
  const { parent, specSystem, specRef } = terms;
  const own = stage === "01-requirements" ? terms : { parent, specSystem, specRef };
  const fields = { ...shared ? { specSystem: "none" } : { ...own, task: taskId }, stage, status: "pending" };
  const names = stage === "07-standards" ? modules().map(({ name, stack }) => `${name} / ${stack}`) : [];
  const head = [
    `# ${title[language]}${shared ? "" : `: ${taskId}`}`,
    frame.about,
    frame.purpose,
    purpose[language],
    frame.use,
    frame.advice,
  ];
  return [
    ...head.flatMap((paragraph) => [paragraph, ""]),
    ...metadataSection(language, fields),
    body(taskId, names.length > 0 ? names : ["app"])[language].trim(),
    "",
    "---",
    "",
    frame.footer,
    "",
  ].join("\n");
}
