import { isOperationApproved } from "../approvals/grants.ts";
import { type Action, type Call, type Effect, exceeds } from "../core/effect.ts";
import type { Refusal } from "../core/refusal.ts";
import type { Project } from "../project/project.ts";
import { gateRefusal } from "./facts.ts";
import { stagesFormRefusal } from "./forms.ts";
import { actionOf } from "./gates.ts";
import { about } from "./subject.ts";

async function refusalOf(project: Project, session: string | undefined, call: Call): Promise<Refusal | undefined> {
  const form = stagesFormRefusal(project, call);
  if (form) return form;
  let strictest: { readonly effect: Effect; readonly action: Action } | undefined;
  for (const effect of call.effects) {
    if (effect.kind === "commit") {
      return await (await import("./facts.ts")).commitRefusal(project, session, effect, []);
    }
    const action = effect.kind === "stage"
      ? await (await import("./facts.ts")).stagingAction(project, effect)
      : actionOf(project, effect) ?? "read";
    if (!strictest || exceeds(action, strictest.action)) strictest = { effect, action };
  }
  if (!strictest) return undefined;
  const refusal = await gateRefusal(project, session, strictest.action);
  return refusal && about(project, strictest.effect, refusal);
}

export async function judge(project: Project, session: string | undefined, call: Call): Promise<Refusal | undefined> {
  const refusal = await refusalOf(project, session, call);
  if (!refusal) return undefined;
  let { effects } = call;
  if (isOperationApproved(project)) {
    effects = await (await import("./operation.ts")).beyondOperation(project, effects);
  }
  if (effects.some((effect) => effect.kind === "git" && (effect.role === "tag" || effect.role === "push"))) {
    effects = await (await import("./operation.ts")).beyondReleaseTag(project, session, effects);
  }
  return effects.length === call.effects.length ? refusal : await refusalOf(project, session, { ...call, effects });
}
