import type { Action, Call, Effect } from "../model/effect.ts";
import type { Project } from "../model/project.ts";
import type { Refusal } from "../model/verdict.ts";
import { isOperationApproved } from "../state/operation.ts";
import { actionOf, exceeds } from "../workflows/actions.ts";
import { stagesFormRefusal } from "../workflows/forms.ts";
import { about } from "../workflows/subject.ts";
import { gateRefusal } from "./gates.ts";

async function refusalOf(project: Project, session: string | undefined, call: Call): Promise<Refusal | undefined> {
  const form = stagesFormRefusal(project, call);
  if (form) return form;
  let strictest: { readonly effect: Effect; readonly action: Action } | undefined;
  for (const effect of call.effects) {
    if (effect.kind === "commit") {
      return await (await import("./content.ts")).commitRefusal(project, session, effect, []);
    }
    const action = effect.kind === "stage"
      ? await (await import("./content.ts")).stagingAction(project, effect)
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
