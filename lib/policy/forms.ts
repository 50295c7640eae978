import type { Call, Effect, ReleaseEffect } from "../core/effect.ts";
import { pathWithin } from "../core/paths.ts";
import { type Refusal, refuse } from "../core/refusal.ts";
import { printable } from "../core/text.ts";
import type { Project } from "../project/project.ts";
import { isOwnWorktree } from "../project/root.ts";
import type { Demand } from "./gates.ts";
import * as say from "./messages.ts";
import { type Gate, policyOf } from "./presets.ts";
import { approvable, subjectOf } from "./subject.ts";

const MOST_LISTED_CHARACTERS = 2000;

function compoundRefusal(project: Project, call: Call, effect: Effect): Refusal {
  const short = call.commands.join().length <= MOST_LISTED_CHARACTERS;
  // A heredoc needs its line breaks to run as printed.
  const commands = short ? call.commands.map((command) => command.split("\n").map(printable).join("\n")) : [];
  return refuse("governance_compound_command", say.compound(subjectOf(project, effect), commands), "test_write");
}

function commitTargetRefusal(): Refusal {
  return approvable(refuse("governance_git_target_mismatch", say.commitElsewhere, "test_write"));
}

function hooksRefusal(): Refusal {
  return approvable(refuse("governance_hooks_skipped", say.skipsHooks, "code_write"));
}

function releaseTargetRefusal(project: Project, { name, cwd, redirected }: ReleaseEffect): Refusal | undefined {
  if (!redirected && cwd && pathWithin(project.machine.platform, project.root, cwd) !== undefined) return undefined;
  return approvable(
    refuse("governance_release_target_unverified", say.releaseElsewhere(printable(name)), "test_write"),
  );
}

/** What may share a command with a commit or release, because it leaves the checked content as it is. */
function keepsContent(effect: Effect): boolean {
  return ["stage", "commit", "release"].includes(effect.kind) ||
    (effect.kind === "git" && (effect.role === "tag" || effect.role === "push"));
}

function contentForm(project: Project, call: Call, effect: Effect): Refusal | undefined {
  const { alone } = policyOf(project);
  if (alone && !call.direct) return compoundRefusal(project, call, effect);
  if (effect.kind === "commit") {
    if (alone && (effect.wrapped || effect.redirected || !isOwnWorktree(project, effect.cwd))) {
      return commitTargetRefusal();
    }
    if (effect.skipsHooks) return hooksRefusal();
    if (effect.redirected || effect.cwd === undefined) return commitTargetRefusal();
  }
  const elsewhere = effect.kind === "release" ? releaseTargetRefusal(project, effect) : undefined;
  if (elsewhere || alone || call.effects.every(keepsContent)) return elsewhere;
  // One program that both edits and commits, such as `npm version`, cannot be split up.
  const whole = effect.kind === "commit" && effect.wrapped && call.commands.length === 1;
  return whole ? commitTargetRefusal() : compoundRefusal(project, call, effect);
}

/** What is refused for its form alone: a commit or release whose content could not be checked, or skipped hooks. */
export function formRefusal(project: Project, call: Call, demands: readonly Demand[]): Refusal | undefined {
  const { requires } = policyOf(project);
  const checked = (gate: Gate): boolean => requires[gate]?.some((condition) => "checks" in condition) ?? false;
  const skips = call.effects.some((effect) => effect.kind === "git" && effect.role === "push" && effect.skipsHooks);
  if (skips && checked("tag_push")) return hooksRefusal();
  for (const { gate, effect } of demands) {
    const refusal = effect.kind !== "tool" && checked(gate) ? contentForm(project, call, effect) : undefined;
    if (refusal) return refusal;
  }
  return undefined;
}
