import { type Line, linesOf, scan } from "../../../core/markdown.ts";

export const EVIDENCE_START = "<!-- FLOWGUARD_EVIDENCE_START -->";

export const EVIDENCE_END = "<!-- FLOWGUARD_EVIDENCE_END -->";

function* outsideEvidence(document: string): Generator<Line> {
  let evidenceEnd = -1;
  const lastEnd = document.lastIndexOf(EVIDENCE_END);
  for (const line of linesOf(document)) {
    const marker = lastEnd < 0 ? -1 : line.text.lastIndexOf(EVIDENCE_START);
    if (marker >= 0 && line.start + marker < lastEnd && line.start + marker > evidenceEnd) {
      evidenceEnd = document.indexOf(EVIDENCE_END, line.start + marker);
    }
    if (line.start > evidenceEnd) yield line;
  }
}

/** The lines outside code fences and evidence blocks. Returns the line of a fence that is never closed. */
export function* proseOf(document: string): Generator<Line, Line | undefined> {
  let fence: Line | undefined;
  for (const [part, line] of scan(outsideEvidence(document))) {
    if (part === "prose" || part === "comment") yield line;
    else if (part !== "code") fence = part === "open" ? line : undefined;
  }
  return fence;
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
