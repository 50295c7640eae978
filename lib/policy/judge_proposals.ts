import type { Call, Effect } from "../core/effect.ts";
import type { Refusal } from "../core/refusal.ts";
import { joinText } from "../core/text.ts";
import { needsProposal, proposalRefusal } from "../plans/openlogos/gate.ts";
import type { Project } from "../project/project.ts";
import { proposalFacts } from "./facts.ts";
import * as say from "./messages.ts";
import { about } from "./subject.ts";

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
    return commands.length === 0
      ? told
      : { ...told, message: joinText([told.message, say.refusedCommand(commands)], " ") };
  }
  return undefined;
}
