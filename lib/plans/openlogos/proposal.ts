import { unlessFault } from "../../core/fault.ts";
import { valueAt } from "../../core/json.ts";
import { type Section, splitSections } from "../../core/markdown.ts";
import type { Text } from "../../core/text.ts";
import { parseYaml } from "../../core/yaml.ts";

export const HEADINGS = {
  reason: { en: "Reason", zh: "变更原因" },
  type: { en: "Change Type", zh: "变更类型" },
  scope: { en: "Scope", zh: "变更范围" },
  deployment: { en: "Deployment Impact", zh: "部署影响" },
  ui: { en: "UI/UX Change Declaration", zh: "UI/UX 变更声明" },
  summary: { en: "Summary", zh: "变更概述" },
} as const;

export const DEPLOYS_LABEL: Text = { en: "Deployment required", zh: "是否需要部署" };
export const SMOKE_LABEL: Text = { en: "Smoke required", zh: "是否需要 smoke" };

/** What `proposal.md` says. */
export interface Proposal {
  readonly filled: boolean;
  readonly codeLevel: boolean;
  /** Nothing when it is not declared. */
  readonly deploys: boolean | undefined;
  readonly smokeTested: boolean | undefined;
  /** As declared. It takes effect only in a module with a GUI. */
  readonly uiImpact: boolean;
}

function startsWithEither(text: string, start: Text): boolean {
  return [start.en, start.zh].some((words) => text.toLowerCase().startsWith(words.toLowerCase()));
}

/** A line without its bullet, split at its first colon. */
function fieldOf(line: string): { label: string; value: string } {
  const text = line.replaceAll("**", "").replace(/^\s*[-*+]\s/, "").trim();
  const colon = text.startsWith("[") ? -1 : text.search(/[:：]/);
  return { label: text.slice(0, Math.max(colon, 0)), value: text.slice(colon + 1).trim() };
}

function isPlaceholder(line: string): boolean {
  return /^(?:\[[^\]]{2,}\]|是\s*\/\s*否|yes\s*\/\s*no)$/i.test(fieldOf(line).value);
}

function answer(section: Section | undefined, label: Text): boolean | undefined {
  const line = section?.lines.find((line) => startsWithEither(fieldOf(line).label, label));
  if (line === undefined || isPlaceholder(line)) return undefined;
  const { value } = fieldOf(line);
  return /^(?:是|yes\b)/i.test(value) ? true : /^(?:否|no\b)/i.test(value) ? false : undefined;
}

function declaresUi(section: Section | undefined): boolean {
  return unlessFault(() =>
    valueAt(parseYaml("proposal.md", section?.fences[0]?.join("\n") ?? ""), "ui_impact") === true
  ) ?? false;
}

/** Headings and labels of either language count. */
export function parseProposal(text: string): Proposal {
  const sections = splitSections(text);
  const under = (heading: Text): Section | undefined => sections.find(({ title }) => startsWithEither(title, heading));
  const required = [HEADINGS.reason, HEADINGS.type, HEADINGS.scope, HEADINGS.summary].map(under);
  const deployment = under(HEADINGS.deployment);
  const prose = sections.flatMap((section) => section.lines).join("\n");
  return {
    filled: !required.includes(undefined) &&
      ![...required, deployment].some((section) => section?.lines.some(isPlaceholder)),
    codeLevel: /代码级|\bcode[- ]level/i.test(prose) &&
      !/纯文档|无需代码|不涉及代码|\bdoc(?:s|umentation)[- ]only/i.test(prose),
    deploys: answer(deployment, DEPLOYS_LABEL),
    smokeTested: answer(deployment, SMOKE_LABEL),
    uiImpact: declaresUi(under(HEADINGS.ui)),
  };
}
