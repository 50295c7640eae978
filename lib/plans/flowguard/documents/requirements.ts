import type { Line } from "../../../core/markdown.ts";
import * as say from "./messages.ts";
import { errorAt, isExample, type Issue, sectionsOf, warningAt } from "./sections.ts";

const REQUIREMENT = "Requirement: ";

export interface Requirement {
  readonly name: string;
  readonly line: number;
  /** The first backticked span of its first line. */
  readonly id: string | undefined;
  readonly normative: boolean;
  readonly hasScenario: boolean;
}

/** Every requirement, template examples included. One runs to the next heading of level 2 or 3. */
export function requirementsOf(lines: readonly Line[]): Requirement[] {
  const found: Requirement[] = [];
  let open: { -readonly [Key in keyof Requirement]: Requirement[Key] } | undefined;
  for (const { level, title, line, body } of sectionsOf(lines)) {
    if (level < 4) open = undefined;
    if (level === 3 && title.startsWith(REQUIREMENT)) {
      const id = /`([^`]*)`/.exec(body.find(({ text }) => text.trim())?.text ?? "")?.[1];
      open = { name: title.slice(REQUIREMENT.length), line, id, normative: false, hasScenario: false };
      found.push(open);
    }
    if (!open) continue;
    open.hasScenario ||= title.startsWith("Scenario:");
    open.normative ||= body.some(({ text }) => /\b(?:SHALL|MUST)\b/.test(text));
  }
  return found;
}

function strayHeadings(lines: readonly Line[]): Issue[] {
  return lines.flatMap(({ text, number }) => {
    const listed = /^\s*[-*+]\s[\s#*]*Scenario:/.test(text);
    const heading = /^#+\s/.test(text) && /Requirement:|Scenario:/.test(text);
    const proper = /^(?:### Requirement: \s*\S|#### Scenario:)/.test(text);
    return listed || heading && !proper ? [errorAt(number, say.strayHeading)] : [];
  });
}

export function requirementIssues(lines: readonly Line[], taskId: string): Issue[] {
  const issues = strayHeadings(lines);
  const all = requirementsOf(lines);
  const real = all.filter(({ name, id }) => !isExample(name, id));
  if (real.length === 0) issues.push(errorAt(all[0]?.line ?? 1, say.noRequirement(taskId)));
  const names = new Set<string>();
  for (const [index, { name, line, id, normative, hasScenario }] of real.entries()) {
    const [, owner] = /^(.*)\/REQ-\d+$/.exec(id ?? "") ?? [];
    if (owner !== taskId) issues.push(errorAt(line, say.badRequirementId(id, `${taskId}/REQ-${index + 1}`)));
    if (!normative) issues.push(warningAt(line, say.notNormative));
    if (!hasScenario) issues.push(warningAt(line, say.noScenario));
    const folded = name.toLowerCase().replace(/\s+/g, " ").trim();
    if (names.has(folded)) issues.push(warningAt(line, say.sameName(name)));
    names.add(folded);
  }
  return issues;
}
