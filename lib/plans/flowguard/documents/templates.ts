import type { Language } from "../../../core/text.ts";
import { type Fields, metadataSection } from "./metadata.ts";
import type { Module } from "./modules.ts";
import { isProjectStage, type StageId } from "./stage.ts";
import { TEMPLATES } from "./template_texts.ts";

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
