import {
  forEachChild,
  parse,
  type ParsedScript,
  type PipelineNode,
  type Redirection,
  type SyntaxNode,
  type Word,
} from "unbash";
import type { Call } from "../../core/effect.ts";
import { LimitReached, MAX_LENGTH } from "../analysis.ts";
import { TEXT } from "../value.ts";

const MAX_SCANNED = 8 * MAX_LENGTH;
const MAX_HEREDOCS_ON_A_LINE = 1000;

/**
 * The parser cannot be interrupted. It scans a substitution again for each one around it, and is quadratic in the
 * heredocs of one line, so both are estimated first.
 */
export function parseScript(text: string): ParsedScript {
  if (text.length > MAX_LENGTH) throw new LimitReached();
  let [depth, heredocs] = [0, 0];
  for (const [mark] of text.length > MAX_HEREDOCS_ON_A_LINE ? text.matchAll(/[$<>]\(|\)|<<|\n/g) : []) {
    if (mark === "\n") heredocs = 0;
    else if (mark === "<<") heredocs++;
    else depth = Math.max(depth + (mark === ")" ? -1 : 1), 0);
    if (depth * text.length > MAX_SCANNED || heredocs > MAX_HEREDOCS_ON_A_LINE) throw new LimitReached();
  }
  return parse(text);
}

export type Outline = Pick<Call, "commands" | "direct">;

function redirectsOf(node: PipelineNode): readonly Redirection[] {
  if (node.type === "Pipeline") return node.commands.flatMap(redirectsOf);
  return node.type === "Command" || node.type === "Redirected" ? node.redirects : [];
}

export function opensFile(redirect: Redirection): boolean {
  return redirect.type === "Redirect" &&
    !(redirect.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(redirect.target?.text ?? ""));
}

/** A heredoc's body lies after the line that its command is on. */
function typed(node: PipelineNode, text: string): string {
  const bodies = redirectsOf(node).map((redirect) =>
    redirect.type === "HereDoc" && redirect.body.pos >= node.end
      ? `\n${text.slice(redirect.body.pos, (redirect.closing ?? redirect.body).end)}`
      : ""
  );
  return text.slice(node.pos, node.end) + bodies.join("");
}

export function outline(script: ParsedScript, text: string): Outline {
  const nodes = script.commands.flatMap(({ command }) => command.type === "AndOr" ? command.commands : [command]);
  const [only] = nodes;
  return {
    commands: nodes.map((node) => typed(node, text)),
    direct: nodes.length === 1 && only?.type === "Command" && !script.commands[0]?.background &&
      !script.errors?.length && !only.redirects.some(opensFile),
  };
}

function literal(word: Word): string {
  return /[$`]/.test(word.text) && word.parts?.[0]?.text !== `'${word.value}'` ? TEXT : word.value;
}

/** The words of every simple command in a script, as far as the text alone tells them. */
export function simpleCommands(script: ParsedScript): string[][] {
  const commands: string[][] = [];
  const pending: SyntaxNode[] = [script];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "Command" && node.name) {
      commands.push([node.name, ...node.args].map((word) => word.type === "Word" ? literal(word) : TEXT));
    }
    if ("errors" in node && node.errors?.length) commands.push([TEXT]);
    forEachChild(node, (child) => void pending.push(child));
  }
  return commands;
}
