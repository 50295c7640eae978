import type { Effect, GitEffect } from "../core/effect.ts";
import { tagNames } from "../git/queries.ts";
import type { Project } from "../project/project.ts";
import { isKnown, withoutHoles } from "../shell/value.ts";

const PUSH_VALUE_OPTIONS = ["-o", "--push-option", "--repo", "--receive-pack", "--exec"];

function refspecs({ args }: GitEffect): string[] {
  return args.filter((word, index) => !word.startsWith("-") && !PUSH_VALUE_OPTIONS.includes(args[index - 1] ?? ""))
    .slice(1);
}

function isTag(ref: string, tags: readonly string[]): boolean {
  return ref === "tag" || /^(?:refs\/)?(?:tags\/|\*)/.test(ref) || tags.includes(ref);
}

/** Whether a push may send a tag. `tags` are the names that exist by the time it runs. */
export function pushesTags(push: GitEffect, tags: readonly string[]): boolean {
  // Git takes any unambiguous start of a long option.
  if (push.args.some((word) => /^--(?:ta|fol|m)/.test(word))) return true;
  return refspecs(push).flatMap((spec) => spec.replace(/^\+/, "").split(":")).some((ref) => {
    // Of a word that only running would tell, the start may be known: `v$VERSION`. Alone it is most often a branch.
    const [start = ""] = isKnown(ref) ? [] : withoutHoles(ref).split("*");
    return isTag(ref, tags) || (start !== "" && tags.some((tag) => tag.startsWith(start)));
  });
}

/** Whether a Git command does no more than create a tag or push tags: nothing is forced, deleted or moved. */
export function onlyPublishesTag(effect: GitEffect, tags: readonly string[]): boolean {
  const options = effect.args.filter((word) => word.startsWith("-"));
  if (effect.role === "tag") return !options.some((word) => /^(?:--(?:de|forc)|-[as]*[df])/.test(word));
  if (effect.role !== "push" || !options.every((word) => ["--tags", "-q", "--quiet"].includes(word))) return false;
  const specs = refspecs(effect);
  return specs.every((spec) => !/[:*]/.test(spec) && isTag(spec, tags)) &&
    (specs.length > 0 || options.includes("--tags"));
}

/** The repository's tags, and any word that a `git tag` among these effects may turn into one. */
export async function tagsAfter({ root }: Project, effects: readonly Effect[]): Promise<string[]> {
  const made = effects.flatMap((effect) => effect.kind === "git" && effect.role === "tag" ? effect.args : []);
  return [...await tagNames(root), ...made];
}
