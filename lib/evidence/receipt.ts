import * as z from "zod/mini";
import * as say from "../model/messages/evidence.ts";
import { isRecord } from "../model/record.ts";
import type { Outcome } from "./outcome.ts";

export const NAME = z.string().check(z.regex(/\S/));

export const FAULTY_RECEIPT: Outcome = { result: "warning", summary: say.badReceipt };

/** Nothing when the text is not JSON. */
export function parseReceipt(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON with sorted keys, so that equal values give equal text. */
export function sortedJson(value: unknown): string {
  const sorted = (_: string, part: unknown): unknown =>
    isRecord(part) ? Object.fromEntries(Object.keys(part).sort().map((key) => [key, part[key]])) : part;
  return JSON.stringify(value ?? null, sorted);
}
