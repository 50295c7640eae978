import type { EvidenceRow } from "./evidence.ts";

export const PERSON = "person";
export const CHECK = "gatepost:check";

/** Whether a row comes from watching an agent's own call. */
export function isObserved({ producer }: Pick<EvidenceRow, "producer">): boolean {
  return producer.startsWith("hook:");
}
