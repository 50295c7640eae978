import type { Effect } from "../core/effect.ts";
import { pathWithin } from "../core/paths.ts";
import { stagedFiles } from "../git/commit.ts";
import { conflictedFiles, operationInProgress, tagNames } from "../git/queries.ts";
import type { Project } from "../project/project.ts";
import { isOwnWorktree } from "../project/root.ts";
import { gateRefusal } from "./facts.ts";
import { onlyPublishesTag } from "./tags.ts";

const STEPS = ["--continue", "--abort", "--skip", "--quit"];

async function isResolution(project: Project, effect: Effect, conflicted: readonly string[]): Promise<boolean> {
  switch (effect.kind) {
    case "write":
      return conflicted.includes(pathWithin(project.machine.platform, project.root, effect.path) ?? "");
    case "stage":
      return (await stagedFiles(project, effect))?.every((file) => conflicted.includes(file)) ?? false;
    case "run":
      return effect.role === "test" || effect.role === "lint";
    case "git":
      return effect.role === "history" && effect.args.length === 1 && STEPS.includes(effect.args.join());
    case "commit":
      // `git merge --continue` is this very command.
      return effect.takes === "index" && !effect.amend && !effect.redirected && !effect.skipsHooks &&
        isOwnWorktree(project, effect.cwd);
    default:
      return false;
  }
}

/** The effects that remain once those that finish an approved merge or rebase are taken out. */
export async function beyondOperation(project: Project, effects: readonly Effect[]): Promise<readonly Effect[]> {
  if (!await operationInProgress(project.root)) return effects;
  const conflicted = await conflictedFiles(project.root);
  const rest: Effect[] = [];
  for (const effect of effects) if (!await isResolution(project, effect, conflicted)) rest.push(effect);
  return rest;
}

/** The effects that remain once the tag of an approved release, and its push, are taken out. */
export async function beyondReleaseTag(
  project: Project,
  session: string | undefined,
  effects: readonly Effect[],
): Promise<readonly Effect[]> {
  if (await gateRefusal(project, session, "release")) return effects;
  const tags = await tagsAfter(project, effects);
  return effects.filter((effect) =>
    !(effect.kind === "git" && isOwnWorktree(project, effect.cwd) && !effect.skipsHooks &&
      onlyPublishesTag(effect, tags))
  );
}

/** The repository's tags, and any word that a `git tag` among these effects may turn into one. */
export async function tagsAfter({ root }: Project, effects: readonly Effect[]): Promise<string[]> {
  const made = effects.flatMap((effect) => effect.kind === "git" && effect.role === "tag" ? effect.args : []);
  return [...await tagNames(root), ...made];
}
