import { printable } from "./text.ts";

export interface Line {
  /** Without its line ending, or a BOM. */
  readonly text: string;
  /** From 1. */
  readonly number: number;
  /** Where `text` starts in the document. */
  readonly start: number;
}

export function* linesOf(document: string): Generator<Line> {
  const ending = /\r\n?|\n/g;
  let start = document.startsWith("\ufeff") ? 1 : 0;
  for (let number = 1; start < document.length; number++) {
    const found = ending.exec(document);
    yield { text: document.slice(start, found?.index), number, start };
    start = found ? ending.lastIndex : document.length;
  }
}

/** Tells prose from HTML comments and fenced code, whose fences `open` and `close` it. */
export function* scan(lines: Iterable<Line>): Generator<["prose" | "comment" | "open" | "code" | "close", Line]> {
  let fence: string | undefined;
  let commented = false;
  for (const line of lines) {
    const mark = commented ? undefined : /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line.text)?.[1];
    if (fence !== undefined) {
      if (mark?.startsWith(fence) && line.text.trim() === mark) fence = undefined;
      yield [fence ? "code" : "close", line];
    } else if (mark) {
      fence = mark;
      yield ["open", line];
    } else if (commented || /^\s*<!--/.test(line.text)) {
      commented = !line.text.includes("-->");
      yield ["comment", line];
    } else yield ["prose", line];
  }
}

/** The ending that new lines of this document should have. */
export function lineEnding(document: string): string {
  return /\r\n?|\n/.exec(document)?.[0] ?? "\n";
}

/** The trimmed cells of a table row; nothing for any other line. */
export function cellsOf(line: string): string[] | undefined {
  const row = line.trim();
  if (!row.startsWith("|")) return undefined;
  const cells = row.includes("\\|")
    ? row.slice(1).split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"))
    : row.slice(1).split("|").map((cell) => cell.trim());
  if (cells.at(-1) === "") cells.pop();
  return cells;
}

/** Whether a cell belongs to the row under a table's header. */
export function isRule(cell: string): boolean {
  return /^:?-+:?$/.test(cell);
}

/** A row in which no cell can end the row, start another cell or pose as a marker. */
export function tableRow(cells: readonly string[]): string {
  const escaped = cells.map((cell) =>
    printable(cell.replace(/\r\n?|\n/g, " ").trim()).replaceAll("|", "\\|").replaceAll("<!--", "&lt;!--")
  );
  return `| ${escaped.join(" | ")} |`;
}

export function tableRule(columns: number): string {
  return `${"|:---".repeat(columns)}|`;
}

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
  for (const [part, { text: raw }] of scan(linesOf(text))) {
    if (part === "open") section.fences.push([]);
    else if (part === "code") section.fences.at(-1)?.push(raw);
    else if (part === "prose" && /^##\s/.test(raw)) {
      sections.push(section = { title: raw.slice(2).trim(), lines: [], fences: [] });
    } else if (part === "prose") section.lines.push(raw.trimEnd());
  }
  return sections;
}
