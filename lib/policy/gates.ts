import { type Action, type Effect, type GitEffect, ownVerb } from "../core/effect.ts";
import { pathWithin } from "../core/paths.ts";
import type { Project } from "../project/project.ts";
import { isElsewhere } from "../project/root.ts";
import { content } from "./evaluate.ts";
import { classifyWrite } from "./paths.ts";
import { type Gate, policyOf } from "./presets.ts";
import { onlyPublishesTag, pushesTags, tagsAfter } from "./tags.ts";

/** What an effect counts as. Nothing for what has a gate of its own kind. */
export function actionOf(project: Project, effect: Effect): Action | undefined {
  switch (effect.kind) {
    case "write": {
      const name = classifyWrite(project, effect);
      return name === "free" ? "read" : name;
    }
    case "run":
      return policyOf(project).counts[effect.role];
    case "gatepost":
      return ["check", "verify"].includes(ownVerb(effect) ?? "") ? "test_write" : "spec_write";
    case "tool":
      return effect.action === "unclassified" ? undefined : effect.action === "unscoped" ? "code_write" : effect.action;
    case "stage":
      return policyOf(project).counts.staging;
    case "unknown":
      return effect.why === "input" ? policyOf(project).counts.blank : "code_write";
    case "commit":
      return "git_commit";
    case "release":
      return "release";
    case "git":
      return undefined;
  }
}

/** A gate, and an effect that must pass it. */
export interface Demand {
  readonly gate: Gate;
  readonly effect: Effect;
}

async function gitGates(project: Project, effect: GitEffect, effects: readonly Effect[]): Promise<Gate[]> {
  const { role, cwd, skipsHooks } = effect;
  if (role === "history") return ["history"];
  if (role === "other" || isElsewhere(project, cwd)) return ["git"];
  const tags = await tagsAfter(project, effects);
  if (cwd !== undefined && !skipsHooks && onlyPublishesTag(effect, tags)) return [role === "tag" ? "tag" : "tag_push"];
  return role === "tag" ? ["git"] : pushesTags(effect, tags) ? ["push", "tag_push"] : ["push"];
}

async function gatesOf(
  project: Project,
  effect: Effect,
  effects: readonly Effect[],
): Promise<(Gate | Action | undefined)[]> {
  const action = actionOf(project, effect);
  switch (effect.kind) {
    case "git":
      return await gitGates(project, effect, effects);
    case "write":
      return pathWithin(project.machine.platform, project.root, effect.path) === undefined
        ? ["outside", action]
        : [action];
    case "tool":
      return effect.action === "unclassified" || effect.action === "unscoped" ? ["tool", action] : [action];
    case "stage":
      return [action === "code_write" ? await (await content()).stagingAction(project, effect) : action];
    case "commit":
      // Another repository's commits are not ours to gate, unless the work must stay in this one.
      return isElsewhere(project, effect.cwd) && !effect.redirected && !policyOf(project).requires.outside
        ? []
        : [action];
    default:
      return [action];
  }
}

/** A person's yes lifts the whole call, so what it must not lift comes before, and Git's refusal before its files'. */
const ORDER: readonly Gate[] = [
  "git_commit",
  "history",
  "git",
  "push",
  "tag",
  "tag_push",
  "tool",
  "outside",
  "release",
  "code_write",
  "test_write",
];

/** The gates that some effects must pass, in the order in which they are asked. Only commits ask one twice. */
export async function demandsOf(project: Project, effects: readonly Effect[]): Promise<Demand[]> {
  const { requires } = policyOf(project);
  const demands: Demand[] = [];
  for (const effect of effects) {
    for (const name of await gatesOf(project, effect, effects)) {
      const gate = ORDER.find((known) => known === name && requires[known]);
      const isContent = effect.kind === "commit" || effect.kind === "release";
      if (gate && (isContent || !demands.some((other) => other.gate === gate))) demands.push({ gate, effect });
    }
  }
  return demands.sort((a, b) => ORDER.indexOf(a.gate) - ORDER.indexOf(b.gate));
}
