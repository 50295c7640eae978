import { cellsOf, isRule } from "../../../core/markdown.ts";
import { proseOf } from "./evidence_block.ts";
import * as say from "./messages.ts";
import type { StageDocument } from "./metadata.ts";
import { errorAt, type Issue } from "./sections.ts";
import { isTaskId } from "./stage.ts";

const SCOPE_HEADING = { en: "## 3. Release content", zh: "## 3. 发布内容" } as const;
const SCOPE_COLUMN = { en: "Feature", zh: "功能 (feature)" } as const;

export interface ReleaseScope {
  /** Each task id with its line, in the order of the table. */
  readonly features: ReadonlyMap<string, number>;
  /** With any of these there is no scope to accept. */
  readonly issues: readonly Issue[];
}

/** The features that the release document lists. */
export function releaseScope({ text, language }: StageDocument): ReleaseScope {
  const features = new Map<string, number>();
  const issues: Issue[] = [];
  let heading: number | undefined;
  for (const { text: line, number } of proseOf(text)) {
    if (heading === undefined) {
      if (line.startsWith(SCOPE_HEADING[language])) heading = number;
      continue;
    }
    if (line.trim() === "---" || line.startsWith("## 4.")) break;
    const cells = cellsOf(line);
    if (!cells) continue;
    const [id = ""] = cells;
    if (cells.length !== 3) issues.push(errorAt(number, say.scopeCells));
    else if (id === SCOPE_COLUMN[language] || isRule(id)) continue;
    else if (!isTaskId(id)) issues.push(errorAt(number, say.scopeNotTask(id)));
    else if (features.has(id)) issues.push(errorAt(number, say.scopeTwice(id)));
    else features.set(id, number);
  }
  if (features.size + issues.length === 0) issues.push(errorAt(heading ?? 1, say.scopeEmpty(SCOPE_HEADING[language])));
  return { features, issues };
}
