import type { OwnRoute, SupervisorConfig } from "../config.ts";
import { keywordsIn, proseOf } from "../modes/keywords.ts";
import { type Leaf, TREE, TRIGGERS } from "./tree.ts";

export interface Step {
  readonly layer: "keyword" | "project" | "intent" | "kind" | "tie-break" | "fallback";
  readonly choice: string;
  /** Empty where the step took its default. */
  readonly matched: readonly string[];
}

export interface Routing extends Pick<Leaf, "target" | "route"> {
  readonly path: readonly Step[];
}

function matches(text: string, keywords: string | readonly string[]): string[] {
  return (typeof keywords === "string" ? keywords.split(", ") : keywords).filter((keyword) => {
    const word = keyword.normalize("NFKC").toLowerCase();
    const literal = word.replace(/[^\p{L}\p{N} ]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
    const [before, after] = [/^\w/.test(word) ? "\\b" : "", /\w$/.test(word) ? "(?:s|es|d|[gn]?ed|[gn]?ing)?\\b" : ""];
    return new RegExp(before + literal + after, "u").test(text);
  });
}

/** The longer a keyword, the more it says; a Chinese character counts for three letters. */
function weight(matched: readonly string[]): number {
  return Math.max(0, ...matched.map((keyword) => new TextEncoder().encode(keyword).length));
}

function best(text: string, rows: readonly (Leaf | OwnRoute)[], layer: Step["layer"]): Routing | undefined {
  const [found] = rows.map((row) => ({ row, matched: matches(text, row.keywords) }))
    .filter(({ matched }) => matched.length > 0).sort((a, b) => weight(b.matched) - weight(a.matched));
  if (!found) return undefined;
  const { row, matched } = found;
  const intent: Step[] = "intent" in row && row.intent ? [{ layer: "intent", choice: row.intent, matched }] : [];
  return { target: row.target, route: row.route ?? "agent", path: [...intent, { layer, choice: row.target, matched }] };
}

function throughTree(prose: string, { default_mode }: SupervisorConfig): Routing | undefined {
  const candidates = TREE.flatMap(({ intent, keywords, needsIntent, kinds }) => {
    const byIntent = matches(prose, keywords);
    return kinds.flatMap((kind, index) => {
      const byKind = needsIntent && byIntent.length === 0 ? [] : matches(prose, kind.keywords);
      const score = (byKind.length > 0 ? 3 : 0) + (byIntent.length > 0 ? 2 : 0);
      return byKind.length > 0 || (score > 0 && index === 0) ? [{ intent, kind, byIntent, byKind, score }] : [];
    });
  });
  // Between two bare intents, the one named first is what the sentence asks for.
  const place = (words: readonly string[]): number =>
    Math.min(prose.length, ...words.map((word) => prose.indexOf(word)));
  const [chosen] = candidates.sort((a, b) =>
    b.score - a.score || weight(b.byKind) - weight(a.byKind) || place(a.byIntent) - place(b.byIntent)
  );
  if (!chosen) return undefined;
  const { intent, kind, byIntent, byKind } = chosen;
  const path: Step[] = [
    { layer: "intent", choice: intent, matched: byIntent.length > 0 ? byIntent : byKind },
    { layer: "kind", choice: kind.kind, matched: byKind },
  ];
  const tie = best(prose, kind.ties ?? [], "tie-break");
  if (tie) return { ...tie, path: [...path, ...tie.path] };
  if (kind.target !== "autopilot") return { target: kind.target, route: kind.route, path };
  const target = default_mode ?? kind.target;
  return { target, route: kind.route, path: [...path, { layer: "tie-break", choice: target, matched: [] }] };
}

/** Who should take a request: a mode or skill that it names, a project's own route, the tree, or else no one. */
export function routeOf(
  request: string,
  config: SupervisorConfig,
  advisers: readonly OwnRoute[],
): Routing {
  const text = request.normalize("NFKC").replace(/\bui\/ux\b/gi, "ui").replaceAll("’", "'");
  const asked = keywordsIn(text, true);
  const mode = asked === "cancel" ? asked : asked[0];
  if (mode) return { target: mode, route: "skill", path: [{ layer: "keyword", choice: mode, matched: [mode] }] };
  const prose = proseOf(text);
  // A project's keyword may well look like a path, as "next.js" does.
  return best(prose, [...TRIGGERS, ...advisers], "keyword") ??
    best(text.toLowerCase().replace(/\s+/g, " "), config.routes ?? [], "project") ??
    throughTree(prose, config) ??
    { target: "direct", route: "direct", path: [{ layer: "fallback", choice: "direct", matched: [] }] };
}
