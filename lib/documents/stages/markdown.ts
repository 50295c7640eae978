import { printable } from "../../model/text.ts";

export const EVIDENCE_START = "<!-- FLOWGUARD_EVIDENCE_START -->";
export const EVIDENCE_END = "<!-- FLOWGUARD_EVIDENCE_END -->";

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

/** The lines outside code fences and evidence blocks. Returns the line of a fence that is never closed. */
export function* proseOf(document: string): Generator<Line, Line | undefined> {
  let fence: { line: Line; ticks: string } | undefined;
  let evidenceEnd = -1;
  const lastEnd = document.lastIndexOf(EVIDENCE_END);
  for (const line of linesOf(document)) {
    const marker = lastEnd < 0 ? -1 : line.text.lastIndexOf(EVIDENCE_START);
    if (marker >= 0 && line.start + marker < lastEnd && line.start + marker > evidenceEnd) {
      evidenceEnd = document.indexOf(EVIDENCE_END, line.start + marker);
    }
    if (line.start <= evidenceEnd) continue;
    const ticks = line.text.includes("```") ? /^\s*(`{3,})[^`]*$/.exec(line.text)?.[1] : undefined;
    if (fence) fence = ticks?.startsWith(fence.ticks) ? undefined : fence;
    else if (ticks) fence = { line, ticks };
    else yield line;
  }
  return fence?.line;
}

/** With LF line endings, and without each evidence block and the line break on either side of it. */
export function withoutEvidence(document: string): string {
  const text = document.replace(/\r\n?/g, "\n");
  let kept = "";
  let from = 0;
  for (;;) {
    const start = text.indexOf(EVIDENCE_START, from);
    const end = start < 0 ? -1 : text.indexOf(EVIDENCE_END, start);
    if (end < 0) return kept + text.slice(from);
    kept += text.slice(from, start > from && text[start - 1] === "\n" ? start - 1 : start);
    from = end + EVIDENCE_END.length;
    if (text[from] === "\n") from++;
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
