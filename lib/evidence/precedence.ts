import type { EvidenceRow } from "../model/evidence.ts";
import { isObserved } from "../model/producer.ts";

/** Whether an observed warning leaves this row standing: any failure, and a pass by `check` or by a person. */
export function outranksWarning(row: EvidenceRow): boolean {
  return row.result === "fail" || (row.result === "pass" && !isObserved(row));
}

/**
 * The row that counts among those of one kind, oldest first: the newest, unless that is an observed warning and the
 * verdict before it outranks it. A verdict on other content than `fingerprint` outranks nothing.
 */
export function rulingRow(rows: readonly EvidenceRow[], fingerprint?: string): EvidenceRow | undefined {
  const verdict = rows.findLast((row) => !isObserved(row) || row.result !== "warning");
  const current = verdict?.fingerprint === (fingerprint ?? rows.at(-1)?.fingerprint);
  return verdict && current && outranksWarning(verdict) ? verdict : rows.at(-1);
}
