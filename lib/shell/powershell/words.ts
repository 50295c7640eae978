import { Scanner } from "../scripts/tokens.ts";
import { NAME, TEXT } from "../value.ts";

export interface Token {
  readonly kind: "word" | "separator" | "pipe" | "redirect" | "call";
  /** For a word, without quotes; variables and subexpressions are holes. */
  readonly value: string;
  /** A word that starts with a quote is a string, never a command or a parameter. */
  readonly quoted: boolean;
  /** The scripts inside its parentheses, braces and `$(…)`. */
  readonly scripts: readonly string[];
  readonly start: number;
  readonly end: number;
}

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "{": "}" };
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "", "0": TEXT, u: TEXT };
const MAX_DEPTH = 64;

/** Splits PowerShell into words and operators. */
class Reader extends Scanner {
  /** A quote or a bracket was left open, or nested too deep. */
  broken = false;
  private depth = 0;

  constructor(text: string, private readonly variable: (name: string) => string) {
    super(text);
  }

  tokens(closer?: string): Token[] {
    const tokens: Token[] = [];
    while (!this.broken) {
      this.take(/(?:[^\S\r\n]|`\r?\n)+/y);
      const start = this.at;
      if (start >= this.text.length || this.text[start] === closer) break;
      if (this.take(/#[^\r\n]*|<#[^]*?(?:#>|$)/y)) continue;
      const operator = this.take(/&&|\|\||[;\r\n|&]|[1-6*]?>>?(?:&[12])?/y);
      const scripts: string[] = [];
      const value = operator ?? this.word(scripts);
      const kind = !operator
        ? "word"
        : operator === "|"
        ? "pipe"
        : operator === "&"
        ? "call"
        : operator.includes(">")
        ? "redirect"
        : "separator";
      tokens.push({
        kind,
        value,
        quoted: /^@?["']/.test(this.text.slice(start, start + 2)),
        scripts,
        start,
        end: this.at,
      });
    }
    return tokens;
  }

  private group(scripts: string[]): string {
    const closer = CLOSERS[this.text[this.at++] ?? ""];
    const start = this.at;
    this.broken ||= ++this.depth > MAX_DEPTH;
    this.tokens(closer);
    this.depth--;
    scripts.push(this.text.slice(start, this.at));
    this.broken ||= this.text[this.at++] !== closer;
    return TEXT;
  }

  /** An escape, a variable or a subexpression, if one starts here. */
  private expansion(scripts: string[]): string | undefined {
    const escaped = this.take(/`[^]/y)?.[1];
    if (escaped) return ESCAPES[escaped] ?? escaped;
    if (this.take(/\$(?=\()/y)) return this.group(scripts);
    const name = this.take(/\$(?:\{[^}]{0,200}\}|\w+(?::\w+)?|\?)/y);
    return name && this.variable(name.replace(/[${}]/g, "").toLowerCase());
  }

  private expandable(scripts: string[], end: RegExp): string {
    let value = "";
    while (this.take(end) === undefined && !this.broken) {
      this.broken = this.at >= this.text.length;
      value += this.take(/""/y)?.[0] ?? this.expansion(scripts) ?? this.take(/[^"`$\r\n]+|[^]/y) ?? "";
    }
    return value;
  }

  private word(scripts: string[]): string {
    const start = this.at;
    let value = "";
    while (!this.broken && /[^\s;|&)}]/.test(this.text[this.at] ?? " ")) {
      const char = this.text[this.at] ?? "";
      const literal = this.take(/@'\r?\n(?:[^]*?\n)??'@/y) ?? this.take(/'[^']*(?:''[^']*)*'/y);
      if (literal?.startsWith("@")) value += literal.replace(/^@'\r?\n|\r?\n?'@$/g, "");
      else if (literal) value += literal.slice(1, -1).replaceAll("''", "'");
      else if (this.take(/@"\r?\n/y)) value += this.expandable(scripts, /\r?\n"@/y);
      else if (this.take(/"/y)) value += this.expandable(scripts, /"(?!")/y);
      else if (char in CLOSERS) value += this.group(scripts);
      else if (this.take(/@'/y) || char === "'" || char === "<" || char === ">") this.broken = true;
      else value += this.expansion(scripts) ?? this.take(/[^\s;|&(){}"'`$@<>]+|[^]/y);
      // PowerShell ends a word at its closing quote when it began with one.
      if (/^@?["']/.test(this.text.slice(start, start + 2)) && !/[,.]/.test(this.text[this.at] ?? "")) break;
    }
    this.broken ||= this.at === start;
    return value;
  }
}

/** The tokens up to the first fault, and whether there was one. */
export function tokenise(
  script: string,
  variable: (name: string) => string = () => NAME,
): { tokens: Token[]; broken: boolean } {
  // Typographic quotes and dashes count as plain ones.
  const text = script.replace(/[\u2018-\u201B]/g, "'").replace(/[\u201C-\u201E]/g, '"').replace(
    /(?<=\s)[\u2013-\u2015]/g,
    "-",
  );
  const reader = new Reader(text, variable);
  return { tokens: reader.tokens(), broken: reader.broken };
}
