import type { Call, CommitEffect, Effect, ReleaseEffect } from "../core/effect.ts";
import { pathWithin } from "../core/paths.ts";
import { type Refusal, refuse } from "../core/refusal.ts";
import { printable } from "../core/text.ts";
import type { Project } from "../project/project.ts";
import { isOwnWorktree } from "../project/root.ts";
import * as say from "./messages.ts";
import { subjectOf } from "./subject.ts";

const MOST_LISTED_CHARACTERS = 2000;

function approvable(refusal: Refusal): Refusal {
  return { ...refusal, approvable: true };
}

export function compoundRefusal(project: Project, call: Call, effect: Effect): Refusal {
  const short = call.commands.join().length <= MOST_LISTED_CHARACTERS;
  // A heredoc needs its line breaks to run as printed.
  const commands = short ? call.commands.map((command) => command.split("\n").map(printable).join("\n")) : [];
  return refuse("governance_compound_command", say.compound(subjectOf(project, effect), commands), "test_write");
}

export function commitTargetRefusal(): Refusal {
  return approvable(refuse("governance_git_target_mismatch", say.commitElsewhere, "test_write"));
}

export function hooksRefusal(): Refusal {
  return approvable(refuse("governance_hooks_skipped", say.skipsHooks, "code_write"));
}

export function releaseTargetRefusal(project: Project, { name, cwd, redirected }: ReleaseEffect): Refusal | undefined {
  if (!redirected && cwd && pathWithin(project.machine.platform, project.root, cwd) !== undefined) return undefined;
  return approvable(
    refuse("governance_release_target_unverified", say.releaseElsewhere(printable(name)), "test_write"),
  );
}

function commitForm(project: Project, effect: CommitEffect): Refusal | undefined {
  if (effect.wrapped || effect.redirected || !isOwnWorktree(project, effect.cwd)) return commitTargetRefusal();
  return effect.skipsHooks ? hooksRefusal() : undefined;
}

function effectForm(project: Project, effect: Effect): Refusal | undefined {
  const subject = subjectOf(project, effect);
  switch (effect.kind) {
    case "write":
      if (pathWithin(project.machine.platform, project.root, effect.path) !== undefined) return undefined;
      return approvable(refuse("governance_write_target_mismatch", say.outsideWorktree(subject), "test_write"));
    case "commit":
      return commitForm(project, effect);
    case "release":
      return releaseTargetRefusal(project, effect);
    case "git":
      return approvable(
        effect.role === "history"
          ? refuse("governance_git_history_mutation_unverified", say.historyChange(subject), "code_write")
          : refuse("governance_unclassified_tool", say.personsCall(subject), "test_write"),
      );
    case "tool":
      if (effect.action === "unscoped") {
        return refuse("governance_tool_scope_required", say.unscopedTool(subject, project.root), "test_write");
      }
      if (effect.action !== "unclassified") return undefined;
      return approvable(refuse("governance_unclassified_tool", say.unclassifiedTool(subject), "test_write"));
    default:
      return undefined;
  }
}

/** What `stages` refuses for its form alone, whatever the state of the task. */
export function stagesFormRefusal(project: Project, call: Call): Refusal | undefined {
  const gated = call.effects.find(({ kind }) => kind === "commit" || kind === "release");
  if (gated && !call.direct) return compoundRefusal(project, call, gated);
  // Git's own refusal says more than that of the files it writes.
  for (const effect of call.effects.toSorted((a, b) => Number(b.kind === "git") - Number(a.kind === "git"))) {
    const refusal = effectForm(project, effect);
    if (refusal) return refusal;
  }
  return undefined;
}
