import { isKnown } from "../value.ts";

/** A position in a text, moved on by sticky patterns. */
export class Scanner {
  at = 0;

  constructor(readonly text: string) {}

  get done(): boolean {
    return this.at >= this.text.length;
  }

  get char(): string {
    return this.text[this.at] ?? "";
  }

  next(): string | undefined {
    return this.text[this.at++];
  }

  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text)?.[0];
    this.at += match?.length ?? 0;
    return match;
  }
}

/** The arguments of the call whose `(` is at `open`, each as its tokens. Nothing when it is too long to follow. */
export function callArguments(tokens: readonly string[], open: number): string[][] | undefined {
  const args: string[][] = [[]];
  let depth = 0;
  for (const token of tokens.slice(open + 1, open + 400)) {
    if (")]}".includes(token) && depth-- === 0) return args.filter((arg) => arg.length > 0);
    if ("([{".includes(token)) depth++;
    if (token === "," && depth === 0) args.push([]);
    else if (token !== "\n") args.at(-1)?.push(token);
  }
  return undefined;
}

/** The text of an argument that is one string without escapes or interpolation. */
export function literalOf(tokens: readonly string[] | undefined): string | undefined {
  const text = tokens?.length === 1 ? /^(["'`])([^\\"'`\n]*)\1$/.exec(tokens[0] ?? "")?.[2] : undefined;
  return text !== undefined && isKnown(text) && !text.includes("${") ? text : undefined;
}

export function isName(token: string | undefined): token is string {
  return /^[A-Za-z_$][\w$]*$/.test(token ?? "");
}

/** For each name, the one place where it may be bound, or -1 when there are several. `isUse` rules places out. */
export function bindings(tokens: readonly string[], isUse: (at: number) => boolean): Map<string, number> {
  const bound = new Map<string, number>();
  for (const [at, token] of tokens.entries()) {
    if (isName(token) && tokens[at - 1] !== "." && !isUse(at)) bound.set(token, bound.has(token) ? -1 : at);
  }
  return bound;
}
