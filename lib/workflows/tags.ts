import type { GitEffect } from "../model/effect.ts";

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
  // Git takes any unambiguous start of a long option. A word that could not be told might name anything.
  return push.args.some((word) => /^--(?:ta|fol|m)/.test(word)) ||
    refspecs(push).some((spec) =>
      /[$`]/.test(spec) || spec.replace(/^\+/, "").split(":").some((ref) => isTag(ref, tags))
    );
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
