import { sha256 } from "../../../core/digest.ts";
import { isSatisfied } from "./stage.ts";
import { isRule, tableRule } from "../../../core/markdown.ts";
import { withoutEvidence } from "./evidence_block.ts";
import { type Field, findTable, type Row, type StageDocument, type Table } from "./metadata.ts";

/** The rows that an approval writes, which therefore cannot be part of what is approved. */
const APPROVAL_FIELDS: readonly Field[] = ["status", "approval", "upstream", "content"];

function plainRow({ field, cells, text }: Row): string {
  if (field) return APPROVAL_FIELDS.includes(field) ? "" : `| ${cells.join(" | ")} |`;
  return cells.length > 0 && cells.every(isRule) ? tableRule(cells.length) : text.trim().replace(/ +/g, " ");
}

/**
 * The text that an approval is bound to. For Chinese documents this is FlowGuard's rule to the byte. English ones are
 * ours alone, so only their metadata table is special, and its padding does not count.
 * `known` is the document's table, if the caller has found it already.
 */
export function approvedText(document: string, known?: Table): string {
  const text = withoutEvidence(document);
  const table = known && text === document ? known : findTable(text);
  const first = table?.rows[0];
  const last = table?.rows.at(-1);
  if (table?.language === "en" && first && last) {
    return text.slice(0, first.start) + table.rows.map(plainRow).join("\n") + text.slice(last.start + last.text.length);
  }
  return text.replace(/(?<![^\n])\| (?:阶段状态|批准依据|前置指纹|验收指纹) \|[^\n]*/g, "");
}

export function contentFingerprint(text: string, known?: Table): Promise<string> {
  return sha256(approvedText(text, known));
}

/** Binds a stage to those that it builds on, each given as `name:content fingerprint`. */
export function upstreamFingerprint(inputs: readonly string[]): Promise<string> {
  return sha256(inputs.join("\n"));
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
  return seal && await contentFingerprint(document.text, document) === document.fields.content ? seal : undefined;
}
