import { type Call, type Effect, exceeds } from "../core/effect.ts";
import type { Refusal } from "../core/refusal.ts";
import type { Project } from "../project/project.ts";
import { isOwnWorktree } from "../project/root.ts";
import { gateRefusal } from "./facts.ts";
import { commitTargetRefusal, compoundRefusal, hooksRefusal, releaseTargetRefusal } from "./forms.ts";
import { actionOf } from "./gates.ts";
import { pushesTags } from "./tags.ts";

/** Another repository's commits and tags are not ours to gate; one whose place cannot be told may be. */
function isElsewhere(project: Project, cwd: string | undefined): boolean {
  return cwd !== undefined && !isOwnWorktree(project, cwd);
}

async function isGated(project: Project, { effects }: Call, effect: Effect): Promise<boolean> {
  if (effect.kind === "commit") return effect.redirected || !isElsewhere(project, effect.cwd);
  if (effect.kind !== "git") return exceeds(actionOf(project, effect) ?? "read", "code_write");
  if (effect.role !== "push" || isElsewhere(project, effect.cwd)) return false;
  return pushesTags(effect, await (await import("./operation.ts")).tagsAfter(project, effects));
}

function formRefusal(project: Project, effect: Effect): Refusal | undefined {
  if ((effect.kind === "commit" || effect.kind === "git") && effect.skipsHooks) return hooksRefusal();
  if (effect.kind === "commit" && (effect.redirected || effect.cwd === undefined)) return commitTargetRefusal();
  return effect.kind === "release" ? releaseTargetRefusal(project, effect) : undefined;
}

/** What may share a command with a commit or release, because it leaves the checked content as it is. */
function keepsContent(effect: Effect): boolean {
  return ["stage", "commit", "release"].includes(effect.kind) ||
    (effect.kind === "git" && (effect.role === "tag" || effect.role === "push"));
}

export async function judge(project: Project, session: string | undefined, call: Call): Promise<Refusal | undefined> {
  const { effects } = call;
  for (const [index, effect] of effects.entries()) {
    if (effect.kind === "git" && effect.role === "push" && effect.skipsHooks) return hooksRefusal();
    if (!await isGated(project, call, effect)) continue;
    const form = formRefusal(project, effect);
    if (form) return form;
    if (effect.kind !== "tool" && !effects.every(keepsContent)) {
      // One program that both edits and commits, such as `npm version`, cannot be split up.
      const whole = effect.kind === "commit" && effect.wrapped && call.commands.length === 1;
      return whole ? commitTargetRefusal() : compoundRefusal(project, call, effect);
    }
    const before = effects.slice(0, index).filter((earlier) => earlier.kind === "stage");
    const refusal = effect.kind === "commit"
      ? await (await import("./facts.ts")).commitRefusal(project, session, effect, before)
      : await gateRefusal(project, session, actionOf(project, effect) ?? "release");
    if (refusal) return refusal;
  }
  return undefined;
}
