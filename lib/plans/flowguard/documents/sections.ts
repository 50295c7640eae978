import type { Problem } from "../../../core/fault.ts";
import type { Line } from "../../../core/markdown.ts";

/** A heading and the lines up to the next one of level 2 to 4, or a `---` line. */
export interface Section {
  readonly level: number;
  readonly title: string;
  readonly line: number;
  readonly body: readonly Line[];
}

export function sectionsOf(lines: readonly Line[]): Section[] {
  const sections: Section[] = [];
  let body: Line[] = [];
  for (const line of lines) {
    const level = /^#{2,4}(?=\s)/.exec(line.text)?.[0].length;
    if (level || line.text.trim() === "---") body = [];
    else body.push(line);
    if (level) sections.push({ level, title: line.text.slice(level).trim(), line: line.number, body });
  }
  return sections;
}

/** The values of the items `- label: value`, without backticks around them. */
export function itemValues({ body }: Section, label: string): Line[] {
  const item = new RegExp(`^\\s*[-*] ${label}[:：]`);
  return body.flatMap((line) => {
    const start = item.exec(line.text)?.[0].length;
    return start ? [{ ...line, text: line.text.slice(start).trim().replace(/^`(.*)`$/, "$1") }] : [];
  });
}

/** Templates, FlowGuard's too, mark their examples this way. */
export function isExample(...texts: (string | undefined)[]): boolean {
  return texts.some((text) => text?.includes("<") || text?.includes("{{"));
}

/** Something wrong in one document. Errors and warnings both keep a stage from being accepted. */
export interface Issue extends Problem {
  readonly level: "error" | "warning";
  readonly line: number;
}

export function errorAt(line: number, problem: Problem): Issue {
  return { level: "error", line, ...problem };
}

export function warningAt(line: number, problem: Problem): Issue {
  return { level: "warning", line, ...problem };
}
