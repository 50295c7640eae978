import { linesOf } from "../stages/markdown.ts";

/** What stands under one `##` heading. */
export interface Section {
  readonly title: string;
  /** Without fenced blocks, comments and trailing space. */
  readonly lines: string[];
  readonly fences: string[][];
}

/** The sections of a Markdown text. The first, with no title, is what stands before any `##` heading. */
export function splitSections(text: string): Section[] {
  let section: Section = { title: "", lines: [], fences: [] };
  const sections = [section];
  let fence: string | undefined;
  let commented = false;
  for (const { text: raw } of linesOf(text)) {
    const mark = commented ? undefined : /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(raw)?.[1];
    if (fence !== undefined) {
      if (mark?.startsWith(fence) && raw.trim() === mark) fence = undefined;
      else section.fences.at(-1)?.push(raw);
    } else if (mark) {
      fence = mark;
      section.fences.push([]);
    } else if (commented || raw.trimStart().startsWith("<!--")) {
      commented = !raw.includes("-->");
    } else if (/^##\s/.test(raw)) {
      section = { title: raw.slice(2).trim(), lines: [], fences: [] };
      sections.push(section);
    } else {
      section.lines.push(raw.trimEnd());
    }
  }
  return sections;
}
