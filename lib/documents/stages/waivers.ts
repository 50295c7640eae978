import type { Language } from "../../model/text.ts";
import { lineEnding, tableRow, tableRule } from "./markdown.ts";

const INTRODUCTION = {
  en: [
    "# Waivers",
    "",
    "Each row let one commit go ahead without a task, its stages or a review. `gatepost approve waiver` adds them.",
    "",
    "| Time | On top of | Reason |",
  ],
  zh: [
    "# 豁免记录",
    "",
    "每一行表示有一次提交免除了任务、阶段和审查。由 `gatepost approve waiver` 添加。",
    "",
    "| 时间 | 基于提交 | 理由 |",
  ],
} as const;

export interface Waiver {
  readonly at: string;
  /** The commit that was HEAD; nothing before the first one. */
  readonly head: string | undefined;
  readonly reason: string;
}

/** The waivers file with one more row. */
export function withWaiver(text: string | undefined, language: Language, { at, head, reason }: Waiver): string {
  const eol = lineEnding(text ?? "");
  const before = text?.trimEnd() || [...INTRODUCTION[language], tableRule(3)].join(eol);
  return before + eol + tableRow([at, head?.slice(0, 12) ?? "-", reason]) + eol;
}
