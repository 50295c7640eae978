import type { Call, Effect } from "../model/effect.ts";
import { refusedCommand } from "../model/messages/proposal_gate.ts";
import type { Project } from "../model/project.ts";
import { joinText } from "../model/text.ts";
import type { Refusal } from "../model/verdict.ts";
import { needsProposal, proposalRefusal } from "../workflows/proposals.ts";
import { about } from "../workflows/subject.ts";
import { proposalFacts } from "./gates.ts";

export async function judge(
  project: Project,
  _session: string | undefined,
  { effects, commands }: Call,
): Promise<Refusal | undefined> {
  // The project file stays unread for the rest, so that a broken one can be mended.
  const matters = (effect: Effect): boolean =>
    needsProposal(project, effect) || (effect.kind === "write" && /\/logos\/changes(?:\/|$)/i.test(effect.path));
  const gated = effects.filter(matters);
  if (gated.length === 0) return undefined;
  const facts = await proposalFacts(project);
  for (const effect of gated) {
    const refusal = proposalRefusal(project, facts, effect);
    if (!refusal) continue;
    const told = about(project, effect, refusal);
    return commands.length === 0 ? told : { ...told, message: joinText([told.message, refusedCommand(commands)], " ") };
  }
  return undefined;
}
