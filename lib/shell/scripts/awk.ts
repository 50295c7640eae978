import { isKnown, TEXT } from "../value.ts";

interface AwkEffects {
  readonly writes: string[];
  /** Shell commands that it starts. */
  readonly commands: string[];
}

function tokenise(script: string): string[] | undefined {
  const tokens: string[] = [];
  const plain = /(?:[ \t\r]|\\\n)+|#[^\n]*|"(?:[^"\\\n]|\\[^])*"|[\w\uFDD1-\uFDD4.]+|\|\||&&|\+\+|--|>>|>=|[^"]/y;
  // A slash inside brackets ends the expression in some awks only, so quotes and operators may not follow it there.
  const regex = /\/(?:\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\/\n])*(?:\/[^\]"|>;\n]*)?\]|\\.|[^/\\\n[])*\//y;
  // After the condition of `if (…)` comes a statement, so a slash there starts an expression.
  const conditions: boolean[] = [];
  let closedCondition = false;
  for (let at = 0; at < script.length;) {
    const last = tokens.at(-1) ?? "";
    const operand = /^(?:[\w\uFDD1-\uFDD4.")\]]|\+\+|--|\/.)/.test(last) &&
      !/^(?:print|printf|return|else|case|do)$/.test(last);
    const pattern = script[at] === "/" && (!operand || last === ")" && closedCondition) ? regex : plain;
    pattern.lastIndex = at;
    const token = pattern.exec(script)?.[0];
    if (token === undefined) return undefined;
    at += token.length;
    if (token === "(") conditions.push(/^(?:if|while|for)$/.test(last));
    if (token === ")") closedCondition = conditions.pop() ?? false;
    const continues = token === "\n" && /^(?:,|&&|\|\||\?|:)$/.test(last);
    if (!continues && !/^(?:[ \t\r#]|\\\n)/.test(token)) tokens.push(token);
  }
  return tokens;
}

/** What an awk program does besides printing. Nothing when that cannot be told. */
export function awkEffects(script: string): AwkEffects | undefined {
  const tokens = script.includes(TEXT) ? undefined : tokenise(script);
  if (!tokens) return undefined;
  const effects: AwkEffects = { writes: [], commands: [] };
  const literal = (at: number, ends: string): string | undefined => {
    const text = /^"([^\\]*)"$/.exec(tokens[at] ?? "")?.[1];
    return text !== undefined && isKnown(text) && ends.includes(tokens[at + 1] ?? "\n") ? text : undefined;
  };
  let depth = 0;
  let printDepth: number | undefined;
  let systems = 0;
  for (const [i, token] of tokens.entries()) {
    let [list, value]: [string[]?, string?] = [];
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    else if (token === "print" || token === "printf") printDepth = depth;
    else if (";}\n".includes(token) && depth <= (printDepth ?? 0)) printDepth = undefined;
    // A hole may be a number or a name, but not a function or the whole program.
    else if (!isKnown(token) && !/^["/]/.test(token) && (tokens[i + 1] === "(" || tokens.length === 1)) {
      return undefined;
    } else if (token === "@" || token === "ARGV" && tokens[i + 4] === "=") return undefined;
    else if (/^[\d.]*system$/.test(token)) {
      [list, value, systems] = [effects.commands, literal(i + 2, ")"), systems + 1];
    } else if (token === "|" && tokens[i + 1] === "getline") {
      [list, value] = [effects.commands, "{;(\n".includes(tokens[i - 2] ?? "{") ? literal(i - 1, "|") : undefined];
    } else if (token === "|") [list, value] = [effects.commands, literal(i + 1, ";}\n")];
    else if (token.startsWith(">") && token !== ">=" && depth === printDepth) {
      [list, value] = [effects.writes, literal(i + 1, ";}\n")];
    }
    if (list && value === undefined) return undefined;
    list?.push(value ?? "");
  }
  // In case a division was taken for a regular expression, or the reverse.
  const hidden = (script.match(/system\s{0,20}\(/g)?.length ?? 0) > systems;
  return hidden && tokens.some((token) => token.startsWith("/")) ? undefined : effects;
}
