import * as z from "zod/mini";
import { jsonValue, valueAt } from "../core/json.ts";
import * as say from "./messages.ts";
import type { Outcome } from "./summary.ts";

export const NAME = z.string().check(z.regex(/\S/));

export const FAULTY_RECEIPT: Outcome = { result: "warning", summary: say.badReceipt };

const RESULT = z.object({
  content: z.tuple([z.object({ type: z.literal("text"), text: z.string() })]),
  isError: z.nullish(z.literal(false)),
});

const ITEMS = z.array(z.object({ language: NAME, status: z.string(), passed: z.boolean(), exit_code: z.int() }))
  .check(z.minLength(1));

/** What the result of CodeGuard's `check_code_style` or `auto_fix` shows, given the languages asked for. */
export function codeGuardOutcome(tool: string, languages: unknown, result: unknown): Outcome {
  // Some hosts pass on only the result's list of blocks.
  const text = RESULT.safeParse(Array.isArray(result) ? { content: result } : result).data?.content[0].text;
  const receipt = jsonValue(text ?? "");
  const items = ITEMS.safeParse(tool.endsWith("auto_fix") ? valueAt(receipt, "check") : receipt).data;
  const asked = z.array(NAME).safeParse(languages ?? []).data;
  if (!items || !asked) return FAULTY_RECEIPT;

  const covered = new Set(items.map(({ language }) => language));
  const inScope = asked.length === 0 ||
    (new Set(asked).size === covered.size && asked.every((name) => covered.has(name)));
  if (covered.size < items.length || !inScope) return FAULTY_RECEIPT;
  const passing =
    items.filter(({ status, passed, exit_code }) => status === "PASS" && passed && exit_code === 0).length;
  const summary = say.languages(passing, items.length);
  if (items.some(({ status, passed }) => status === "FAIL" && !passed)) return { result: "fail", summary };
  return { result: passing === items.length ? "pass" : "warning", summary };
}
