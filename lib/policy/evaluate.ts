import type { ContentGate } from "../checks/gate.ts";
import { ACTIONS, type Call, type Effect } from "../core/effect.ts";
import type { GatedAction } from "../core/messages.ts";
import type { Refusal } from "../core/refusal.ts";
import type { Level, Need } from "../plans/source.ts";
import { memoised } from "../project/memo.ts";
import type { Project } from "../project/project.ts";
import { type Gate, plansOf, type Policy, policyOf } from "./presets.ts";
import { about, personsRefusal } from "./subject.ts";

type Unmet<T> = Promise<T | undefined>;

/**
 * Where the answers come from: the worktree for a hook or `status`, commits for `verify`. Each is asked only when a
 * condition needs it, and gives what is lacking.
 */
export interface Facts<T> {
  plan(level: Level, gate: Gate): Unmet<T>;
  checks(kind: ContentGate): Unmet<T>;
  approval?(kind: "policy" | "tests"): Unmet<T>;
  person(): Unmet<T>;
}

/** Yields what stands between an action and its gate, in the order of the policy. */
export async function* evaluate<T>(policy: Policy, gate: Gate, facts: Facts<T>): AsyncGenerator<T, undefined> {
  for (const condition of policy.requires[gate] ?? []) {
    if ("person" in condition && condition.unless && !await firstUnmet(policy, condition.unless, facts)) continue;
    const unmet = "plan" in condition
      ? await facts.plan(condition.plan, gate)
      : "checks" in condition
      ? await facts.checks(condition.checks)
      : "approval" in condition
      ? await facts.approval?.(condition.approval)
      : await facts.person();
    if (unmet) yield unmet;
  }
}

export async function firstUnmet<T>(policy: Policy, gate: Gate, facts: Facts<T>): Unmet<T> {
  return (await evaluate(policy, gate, facts).next()).value;
}

/** What a gate is asked about, when that is more than whether it is open. */
export interface Attempt {
  readonly call: Call;
  readonly effect: Effect;
}

/** The policy's dealings with Git and evidence, which a plain write does without. */
export function content(): Promise<typeof import("./content.ts")> {
  return import("./content.ts");
}

async function planRefusal(project: Project, session: string | undefined, need: Need): Unmet<Refusal> {
  const lacks = async (): Unmet<Refusal> => await (await plansOf(project))?.lacks(project, need, session);
  const refusal = await memoised(project, need.action, JSON.stringify([project.root, session, need.level]), lacks);
  return refusal && !await (await content()).waiverOf(project) ? refusal : undefined;
}

/** The facts of the worktree as it is now, for one session. */
export function worktreeFacts(project: Project, session: string | undefined, attempt?: Attempt): Facts<Refusal> {
  const commit = attempt?.effect.kind === "commit" ? attempt.effect : undefined;
  const before =
    attempt?.call.effects.slice(0, attempt.call.effects.indexOf(attempt.effect)).filter((one) =>
      one.kind === "stage"
    ) ?? [];
  const told = (refusal: Refusal | undefined): Refusal | undefined =>
    refusal && attempt && !commit ? about(project, attempt.call, attempt.effect, refusal) : refusal;
  return {
    async plan(level, gate): Unmet<Refusal> {
      const action = ACTIONS.find((name): name is GatedAction => name === gate) ?? "release";
      const refusal = await planRefusal(project, session, { action, level });
      return refusal && commit && await (await content()).isExempt(project, commit, before) ? undefined : told(refusal);
    },
    async checks(kind): Unmet<Refusal> {
      const { commitRefusal, evidenceGate } = await content();
      return commit
        ? await commitRefusal(project, session, commit, before)
        : told(await evidenceGate(project, session, kind));
    },
    person: () => Promise.resolve(attempt && personsRefusal(project, attempt.effect)),
  };
}

/** Why a gate is closed, or nothing when it is open. */
export function gateRefusal(
  project: Project,
  session: string | undefined,
  gate: Gate,
  attempt?: Attempt,
): Unmet<Refusal> {
  return firstUnmet(policyOf(project), gate, worktreeFacts(project, session, attempt));
}
