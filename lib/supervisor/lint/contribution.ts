import { Fault, type Problem } from "../../core/fault.ts";
import { isRecord } from "../../core/json.ts";
import { linesOf, splitSections } from "../../core/markdown.ts";
import { parseYaml, yamlLine } from "../../core/yaml.ts";
import * as say from "./messages.ts";
import type { Finding } from "./sources.ts";
import type { Front, Template } from "./templates.ts";

export interface Contribution {
  readonly template: Template;
  readonly name: string;
  /** Its folder, or an agent's file. */
  readonly place: string;
  readonly text: string;
}

export interface Registers {
  readonly instructions: { readonly file: string; readonly lines: readonly string[] };
  /** The lines under every manifest's Impact Scope. */
  readonly impacts: readonly string[];
}

/** The text under the `##` headings that have one of these titles, less any numbering. */
export function linesUnder(text: string, titles: readonly string[]): string[] {
  const isWanted = (title: string): boolean =>
    titles.some((one) => title.replace(/^[\d.、\s]+/, "").toLowerCase().startsWith(one.toLowerCase()));
  return splitSections(text).filter(({ title }) => isWanted(title))
    .flatMap(({ lines, fences }) => [...lines, ...fences.flat()]).filter((line) => line.trim() !== "");
}

/** A hook's document is the comment at the top of its file. Line numbers stay as they are. */
function documentLines({ template, text }: Contribution): string[] {
  const lines = Array.from(linesOf(text), (line) => line.text.trimEnd());
  if (template.kind !== "hook") return lines;
  const [start, end] = [lines.indexOf("/**"), lines.findIndex((line) => line.trim() === "*/")];
  return lines.slice(0, Math.max(0, end)).map((line, index) => index > start ? line.replace(/^\s*\* ?/, "") : "");
}

/** Whether a line holds a word, and not merely a longer one that contains it. */
function mentions(line: string, word: string): boolean {
  const pieces = line.toLowerCase().split(word.toLowerCase());
  const isPart = (neighbour: string | undefined, edge: string | undefined): boolean =>
    /[\w-]/.test(neighbour ?? "") && /\w/.test(edge ?? "");
  return pieces.slice(1).some((after, index) =>
    !isPart(pieces[index]?.at(-1), word[0]) && !isPart(after[0], word.at(-1))
  );
}

/** The five required items of one skill, agent or hook. */
export function lintContribution(contribution: Contribution, { instructions, impacts }: Registers): Finding[] {
  const { template, name, place } = contribution;
  const file = place + template.file;
  const lines = documentLines(contribution);
  const open = lines.findIndex((line) => line !== "");
  const close = lines[open] === "---" ? lines.indexOf("---", open + 1) : -1;
  const yaml = lines.slice(0, Math.max(0, close)).join("\n");
  const body = lines.slice(close + 1).join("\n");
  let front: Front;
  try {
    const value = parseYaml(file, yaml);
    front = isRecord(value) ? value : {};
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const [, line = 1, cause = ""] = /:(\d+): not valid YAML: (.*)/.exec(error.message) ?? [];
    return [{ file, line: Number(line), rule: "template", ...say.badFrontMatter(cause) }];
  }

  const findings: Finding[] = [];
  const need = (ok: boolean, rule: Finding["rule"], at: string | number, problem: Problem): void => {
    if (!ok) findings.push({ file, line: typeof at === "number" ? at : yamlLine(yaml, [at]), rule, ...problem });
  };
  const end = Math.max(1, lines.length);

  const triggers = [front.triggers ?? []].flat().map((word) => String(word ?? "").trim()).filter(Boolean);
  const registered = instructions.lines.some((line) => [name, ...triggers].every((word) => mentions(line, word)));
  if (template.kind === "skill" && triggers.length === 0) need(false, "triggers", "triggers", say.noTriggers);
  else need(registered, "triggers", "triggers", say.unregistered(instructions.file, name, triggers));

  const cases = linesUnder(body, ["测试用例", "Test cases"]);
  need(cases.some((line) => /^\s*(?:[-*+]|\d+[.)]|#{3,})\s+\S/.test(line)), "tests", end, say.noTests);
  need(/^\d+\.\d+\.\d+$/.test(String(front.min_version)), "version", "min_version", say.noVersion);

  const kebab = name.replace(/(?<=[a-z])(?=[A-Z])|[_\s]+/g, "-").toLowerCase();
  const fields = [
    { key: "name", ok: front.name === name && name === kebab, wanted: kebab },
    {
      key: "description",
      ok: typeof front.description === "string" && front.description.trim() !== "",
      wanted: "TEXT",
    },
    ...template.fields(front),
  ];
  for (const { key, ok, wanted } of fields) need(ok, "template", key, say.badField(key, wanted));
  for (const titles of template.sections) {
    need(linesUnder(body, titles).length > 0, "template", end, say.noSection(...titles));
  }
  const slot = lines.findIndex((line) => line.includes("<填写"));
  need(slot < 0, "template", slot + 1, say.unfilled);

  need(impacts.some((line) => mentions(line, place)), "impact", 1, say.noImpact(place));
  return findings;
}
