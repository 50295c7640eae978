import type { Language, Text } from "./text.ts";

/** What the hook has to say, before an adapter gives it the form that its host obeys. */
export type Reply =
  /** `context` is for the model, `notice` for the person. */
  | { readonly kind: "pass"; readonly context?: string; readonly notice?: string }
  | { readonly kind: "refuse"; readonly reason: string }
  /** Opens the host's own dialog. */
  | { readonly kind: "ask"; readonly summary: string }
  /** Keeps a stopping agent at work. */
  | { readonly kind: "hold"; readonly reason: string };

export const SILENCE: Reply = { kind: "pass" };

/** Lines for the model, the person or both. */
export function tell(
  { language }: { readonly language: Language },
  audience: "model" | "person" | "both",
  lines: readonly Text[],
): Reply {
  const text = lines.map((line) => `[gatepost] ${line[language]}`).join("\n");
  return { kind: "pass", context: audience === "person" ? "" : text, notice: audience === "model" ? "" : text };
}

/** Two passes say all that either said; a refusal outranks a question or a hold, and those a pass. */
export function merged(first: Reply, second: Reply): Reply {
  if (second.kind === "refuse") return second;
  if (first.kind !== "pass") return first;
  if (second.kind !== "pass") return second;
  const both = (key: "context" | "notice"): string =>
    [...new Set([first[key], second[key]])].filter(Boolean).join("\n");
  return { kind: "pass", context: both("context"), notice: both("notice") };
}
