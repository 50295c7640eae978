import type { Problem } from "../../core/fault.ts";
import { cellsOf, linesOf } from "../../core/markdown.ts";
import { proseOf } from "../../plans/flowguard/documents/evidence_block.ts";
import * as say from "./messages.ts";

export interface Source {
  readonly file: string;
  readonly text: string;
}

/** Longer lines are generated code. */
const MAX_LINE = 500;

const IN_TEMPLATE = /[/\\-]\$\{(?:\w+\.)*mode\}|\$\{(?:\w+\.)*mode\}[/\\.-]/;
const IN_SUM = /[/\\-]["']\s*\+\s*(?:\w+\.)*mode\b|\bmode\s*\+\s*["'][/\\.-]/;
const IN_JOIN = /\b(?:join|resolve)\(.*,\s*(?:\w+\.)*mode\s*[,)]/;

/**
 * Lines that build a state path from a variable named `mode`, with no call of `validateMode` since the last top-level
 * declaration began. It reads text, so it finds the usual forms and proves nothing about the rest.
 */
export function unvalidatedModes({ file, text }: Source): Finding[] {
  const findings: Finding[] = [];
  let validated = false;
  for (const { text: line, number } of linesOf(text)) {
    if (line.length > MAX_LINE || /^\s*(?:\/\/|\/?\*)/.test(line)) continue;
    if (/^(?:export|async|function|class|const|let|var)\b/.test(line)) validated = false;
    if (/(?<!function )\bvalidateMode\(/.test(line)) validated = true;
    const joins = /state|\.omc/i.test(line) && [IN_TEMPLATE, IN_SUM, IN_JOIN].some((form) => form.test(line));
    if (joins && !validated) findings.push({ file, line: number, rule: "mode-path", ...say.unvalidatedMode });
  }
  return findings;
}

/** The names in `type HookType = "a" | "b"`, or in the rows of `const HOOK_TYPES = [...]`. */
function declaredTypes(text: string): string[] {
  const [start = "", isList] = /^(?:export )?(?:type HookType\s*=|(const) HOOK_TYPES\b[^=\n]*=)/m.exec(text) ?? [];
  if (!start) return [];
  const [declaration = ""] = text.slice(text.indexOf(start)).replace(/\/\/.*/g, "").split(
    /;|\n(?:export|type|const) /,
    1,
  );
  const name = isList && declaration.includes("name:") ? /name: ["']([\w-]+)["']/g : /["']([\w-]+)["']/g;
  return Array.from(declaration.matchAll(name), (match) => match[1] ?? "");
}

/** Holds the first column of the page's first table of code names against the types that the code declares. */
export function differingHookTypes(page: Source, sources: readonly Source[]): Finding[] {
  const rows: { readonly name: string; readonly line: number }[] = [];
  for (const { text, number } of proseOf(page.text)) {
    const name = /^`([\w-]+)`$/.exec(cellsOf(text)?.[0] ?? "")?.[1];
    if (name) rows.push({ name, line: number });
    else if (rows.length > 0) break;
  }
  const code = sources.find(({ text }) => declaredTypes(text).length > 0);
  if (!code) return [];
  const [declared, documented] = [declaredTypes(code.text), rows.map(({ name }) => name)];
  const names = [...declared, ...documented].filter((name) => declared.includes(name) !== documented.includes(name));
  if (names.length === 0) return [];
  return [{ file: page.file, line: rows[0]?.line ?? 1, rule: "hook-types", ...say.hookTypesDiffer(code.file, names) }];
}

export interface Finding extends Problem {
  /** Relative to the project root. */
  readonly file: string;
  readonly line: number;
  readonly rule: "triggers" | "tests" | "version" | "template" | "impact" | "ignore" | "mode-path" | "hook-types";
}
