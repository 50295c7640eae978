import type { Machine } from "../../../core/machine.ts";
import type { Line } from "../../../core/markdown.ts";
import { pathWithin, realPath } from "../../../core/paths.ts";
import { proseOf } from "./evidence_block.ts";
import * as say from "./messages.ts";
import type { StageDocument } from "./metadata.ts";
import { detectModules, kebabCase } from "./modules.ts";
import { releaseScope } from "./release_scope.ts";
import { requirementIssues, requirementsOf } from "./requirements.ts";
import { errorAt, isExample, type Issue, itemValues, sectionsOf } from "./sections.ts";
import { FEATURES_FOLDER, type StageId, stagePath } from "./stage.ts";

const WORDS = {
  en: { case: /^Case\b/, file: "Test file", finding: /^Finding\b/, conclusion: "Conclusion", status: "status" },
  zh: { case: /^用例/, file: "测试文件", finding: /^发现/, conclusion: "结论", status: "状态" },
} as const;

export interface Surroundings {
  readonly machine: Pick<Machine, "platform" | "disk">;
  readonly root: string;
  readonly taskId: string;
}

interface Subject extends Surroundings {
  readonly document: StageDocument;
  readonly lines: readonly Line[];
}

function placeholders(lines: readonly Line[]): Issue[] {
  return lines.flatMap(({ text, number }) => {
    const start = text.indexOf("{{");
    const end = start < 0 ? -1 : text.indexOf("}}", start + 3);
    return end < 0 ? [] : [errorAt(number, say.placeholder(text.slice(start, end + 2)))];
  });
}

function decisions({ lines, document }: Subject): Issue[] {
  const { status } = WORDS[document.language];
  const decided = new RegExp(`\\|\\s*${status}[:：]\\s*(?:proposed|accepted)\\b`);
  return lines.filter(({ text }) => /^\s*[-*] ADR-\d/.test(text))
    .filter(({ text }) => !/\|\s*feature[:：]\s*[^\s|]/.test(text) || !decided.test(text))
    .map(({ number }) => errorAt(number, say.badDecision(status)));
}

function cases({ lines, document, machine, root, taskId }: Subject): Issue[] {
  const words = WORDS[document.language];
  const source = stagePath(taskId, "01-requirements");
  const ids = requirementsOf([...proseOf(machine.disk.readText(`${root}/${source}`) ?? "")])
    .flatMap(({ name, id }) => id && !isExample(name, id) ? [id] : []);
  const sections = sectionsOf(lines).filter(({ level, title }) => level === 3 && words.case.test(title));
  const covered = new Set<string>();
  const issues: Issue[] = [];
  for (const section of sections) {
    const [id, file] = [itemValues(section, "REQ").at(-1), itemValues(section, words.file).at(-1)];
    if (isExample(section.title, id?.text, file?.text)) continue;
    if (id?.text) covered.add(id.text);
    else issues.push(errorAt(section.line, say.caseLacks(`- REQ: ${ids[0] ?? `${taskId}/REQ-1`}`)));
    if (!file?.text) {
      issues.push(errorAt(section.line, say.caseLacks(`- ${words.file}: test/example_test.ts`)));
      continue;
    }
    const path = realPath(machine, root, file.text);
    if (!pathWithin(machine.platform, root, path) || machine.disk.kind(path) === "missing") {
      issues.push(errorAt(file.number, say.noTestFile(file.text)));
    }
  }
  const line = sections.at(-1)?.line ?? 1;
  if (ids.length === 0) issues.push(errorAt(line, say.nothingToCover(source)));
  const heading = { en: "### Case", zh: "### 用例" }[document.language];
  const uncovered = ids.filter((id) => !covered.has(id));
  return [...issues, ...uncovered.map((id) => errorAt(line, say.uncovered(id, heading, words.file)))];
}

function standards({ lines, machine, root }: Subject): Issue[] {
  const sections = sectionsOf(lines).filter(({ level, title }) => level === 3 && /^2\.\d/.test(title));
  const titles = sections.map(({ title }) => `-${kebabCase(title)}-`);
  return detectModules(machine.disk, root)
    .filter(({ name, stack }) => !titles.some((title) => title.includes(`-${name}-`) || title.includes(`-${stack}-`)))
    .map(({ name, stack }, index) =>
      errorAt(
        sections.at(-1)?.line ?? 1,
        say.noStandard(name, `### 2.${sections.length + index + 1} ${name} / ${stack}`),
      )
    );
}

function findings({ lines, document }: Subject): Issue[] {
  const { finding, conclusion } = WORDS[document.language];
  return sectionsOf(lines).filter(({ title }) => finding.test(title)).flatMap((section) => {
    const values = itemValues(section, conclusion).map(({ text }) => text);
    const outcomes = values.join(" ").match(/\b(?:fix|wontfix|deferred)\b/g) ?? [];
    const settled = outcomes.length === 1 && values.some((value) => value.startsWith(outcomes[0] ?? ""));
    return settled || isExample(section.title) ? [] : [errorAt(section.line, say.noConclusion(conclusion))];
  });
}

function release({ document, machine, root }: Subject): Issue[] {
  const { features, issues } = releaseScope(document);
  const unknown = [...features].filter(([id]) => machine.disk.kind(`${root}/${FEATURES_FOLDER}/${id}`) !== "directory");
  return [...issues, ...unknown.map(([id, line]) => errorAt(line, say.scopeNotTask(id)))];
}

const RULES: Readonly<Partial<Record<StageId, (subject: Subject) => Issue[]>>> = {
  "01-requirements": ({ lines, taskId }) => requirementIssues(lines, taskId),
  "02-architecture": decisions,
  "04-testcases": cases,
  "07-standards": standards,
  "08-review": findings,
  "10-release": release,
};

/** What keeps a document from being accepted, in the order of its lines. */
export function validateStage(stage: StageId, document: StageDocument, surroundings: Surroundings): Issue[] {
  const metadata = new Set(document.rows.map((row) => row.number));
  const lines: Line[] = [];
  const prose = proseOf(document.text);
  let step = prose.next();
  for (; !step.done; step = prose.next()) if (!metadata.has(step.value.number)) lines.push(step.value);
  const blanks = placeholders(lines);
  const unfilled = new Set(blanks.map(({ line }) => line));
  const broken = RULES[stage]?.({ ...surroundings, document, lines }).filter(({ line }) => !unfilled.has(line)) ?? [];
  const fence = step.value ? [errorAt(step.value.number, say.openFence)] : [];
  return [...blanks, ...broken, ...fence].sort((a, b) => a.line - b.line);
}
