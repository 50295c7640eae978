import { sha256 } from "../../model/digest.ts";
import { isSatisfied } from "../../model/stage.ts";
import { EVIDENCE_END, EVIDENCE_START, isRule, tableRow, tableRule } from "./markdown.ts";
import { type Field, findTable, LABELS, type Row, type StageDocument } from "./metadata.ts";

/** The rows that an approval writes, which therefore cannot be part of what is approved. */
const APPROVAL_FIELDS: readonly Field[] = ["status", "approval", "upstream", "content"];

function withoutEvidence(text: string): string {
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

function plainRow({ field, cells }: Row): string {
  if (field && APPROVAL_FIELDS.includes(field)) return "";
  return cells.length > 0 && cells.every(isRule) ? tableRule(cells.length) : tableRow(cells);
}

/**
 * The text that an approval is bound to. For Chinese documents this is FlowGuard's rule to the byte. English ones are
 * ours alone, so only their metadata table is special, and its padding does not count.
 */
export function approvedText(document: string): string {
  const text = withoutEvidence(document.replace(/\r\n?/g, "\n"));
  const table = findTable(text);
  const [first, last] = [table?.rows[0], table?.rows.at(-1)];
  if (table?.language === "en" && first && last) {
    return text.slice(0, first.start) + table.rows.map(plainRow).join("\n") + text.slice(last.start + last.text.length);
  }
  const starts = APPROVAL_FIELDS.map((field) => `| ${LABELS[field].zh} |`);
  return text.split("\n").map((line) => starts.some((start) => line.startsWith(start)) ? "" : line).join("\n");
}

export function contentFingerprint(text: string): Promise<string> {
  return sha256(approvedText(text));
}

/** Binds a stage to the content fingerprints of the stages that it builds on. */
export function upstreamFingerprint(inputs: readonly (readonly [name: string, content: string])[]): Promise<string> {
  return sha256(inputs.map(([name, content]) => `${name}:${content}`).join("\n"));
}

/** What the approval rows claim, in the form that the ledger keeps. Nothing when they claim no approval. */
export function sealOf({ status, fields }: StageDocument): string | undefined {
  // Formatters respell emphasis and escapes, which must not undo an approval.
  const reference = fields.approval?.replace(/[\\*_\s]/g, "");
  return isSatisfied(status) ? [status, fields.upstream, fields.content, reference].join(" ") : undefined;
}

/** The seal of a document whose text is still the one that its rows name. */
export async function intactSeal(document: StageDocument): Promise<string | undefined> {
  const seal = sealOf(document);
  return seal && await contentFingerprint(document.text) === document.fields.content ? seal : undefined;
}
