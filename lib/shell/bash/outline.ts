import type { ParsedScript, PipelineNode, Redirection } from "unbash";
import type { Call } from "../../core/effect.ts";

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
