import type { Language, Text } from "./text.ts";
import type { Refusal } from "./verdict.ts";

const NO_DETOUR: Text = {
  en: "Do not try another tool or command to get around this. If the fix is not yours to make, ask the person.",
  zh: "不要换用其他工具或命令绕过此门禁。若无法自行解决，请询问用户。",
};

/** The lines that the agent reads. Programs parse them, so their labels are the same in every language. */
export function refusalText({ code, message, fix, missing, allowed }: Refusal, language: Language): string {
  const cause = message[language];
  return [
    // OpenLogos projects know their refusals by this sign.
    cause.startsWith("⛔") ? cause : `ERROR: ${cause}`,
    `Fix: ${fix[language]}`,
    `Missing: ${missing.join(", ") || "-"}`,
    `Allowed: ${allowed.join(", ")}`,
    NO_DETOUR[language],
    `[gatepost] code=${code}`,
  ].join("\n");
}
