import type { Mode } from "./mode.ts";

/** Matched as whole words, in this order of priority. `teams` rows need a host that has agent teams switched on. */
const KEYWORDS: readonly { readonly mode: Mode | "cancel"; readonly words: string; readonly teams?: true }[] = [
  { mode: "cancel", words: "cancelomc|stopomc" },
  { mode: "ralph", words: "ralph" },
  { mode: "autopilot", words: "auto[ -]?pilot|fullsend|full auto" },
  { mode: "ultrapilot", words: "ultra-?pilot|parallel build|swarm build", teams: true },
  {
    mode: "team",
    words: "(?<!\\b(?:my|the|our|a|his|her|their|its) )team|team mode|swarm \\d+ agents?|coordinated agents",
    teams: true,
  },
  { mode: "ultrawork", words: "ultrawork|ulw" },
  { mode: "pipeline", words: "agent pipeline|chain agents" },
  { mode: "ultraqa", words: "ultraqa" },
];

// Stands for what was removed, so that the words on either side do not join into a phrase.
const GAP = " ¦ ";

/** Removes each element with its content, and any tag that is left unpaired. */
function withoutElements(text: string): string {
  const kept: string[] = [];
  const opened = new Map<string, number[]>();
  for (const [index, piece] of text.split(/(<\/?[A-Za-z][\w:-]*(?:[\s/][^<>]*)?>)/).entries()) {
    const name = index % 2 === 1 ? /[\w:-]+/.exec(piece)?.[0] : undefined;
    if (name !== undefined) {
      const starts = opened.get(name) ?? [];
      opened.set(name, starts);
      if (piece.startsWith("</")) kept.length = Math.min(kept.length, starts.pop() ?? Infinity);
      else if (!piece.endsWith("/>")) starts.push(kept.length);
    }
    kept.push(name === undefined ? piece : GAP);
  }
  return kept.join("");
}

/** A prompt without its code, elements, URLs, paths and addresses, in lower case and with single spaces. */
export function proseOf(prompt: string): string {
  const spoken = prompt.replace(/^\s*\/(?:[\w-]+:)?([\w-]+)(?=\s|$)/, "$1")
    .replace(/(`{3,12}|~{3,12})[^]*?(?:\1|$)|``.*?``|`[^`\n]*`/g, GAP);
  return withoutElements(spoken).replace(/:\/\/\S*/g, "/")
    .replace(/[\w.~@$/\\-]+/g, (word) => /[/\\@$]|\.\w/.test(word) ? GAP : word)
    .replace(/\s+/g, " ").toLowerCase();
}

/** The modes that a prompt asks for, by priority. */
export function keywordsIn(prompt: string, teams: boolean): Mode[] | "cancel" {
  const prose = proseOf(prompt);
  const found = new Set(
    KEYWORDS.filter((row) => (teams || !row.teams) && new RegExp(`(?<![\\w-])(?:${row.words})(?![\\w-])`).test(prose))
      .map((row) => row.mode),
  );
  if (found.has("cancel")) return "cancel";
  if (found.has("ultrapilot")) found.add("team");
  if (found.has("team")) found.delete("autopilot");
  return KEYWORDS.flatMap(({ mode }) => mode !== "cancel" && found.has(mode) ? [mode] : []);
}
