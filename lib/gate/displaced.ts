import { differingAt } from "../git/differences.ts";
import { wouldChange } from "../git/queries.ts";
import type { GitEffect, WriteEffect } from "../model/effect.ts";
import { pathWithin } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import { isOwnWorktree } from "../workflows/forms.ts";

function stashChanges(args: readonly string[]): WriteEffect["change"][] {
  if (!/^(?:push|save|-|$)/.test(args[0] ?? "")) return [];
  if (args.some((word) => /^(?:-[a-z]*a[a-z]*|--all)$/.test(word))) return ["restore", "clean-ignored"];
  return args.some((word) => /^(?:-[a-z]*u[a-z]*$|--inc)/.test(word)) ? ["restore", "clean"] : ["restore"];
}

/** The first of `paths` that a stash or a switch of branches would take away or replace. */
export async function displacedBy(
  project: Project,
  effect: GitEffect,
  paths: readonly string[],
): Promise<string | undefined> {
  const { root, machine: { platform, disk } } = project;
  if (!isOwnWorktree(project, effect.cwd)) return undefined;
  const files = paths.flatMap((path) => disk.kind(path) === "file" && pathWithin(platform, root, path) || [])
    .filter((file) => !file.startsWith(".git/"));
  if (files.length === 0) return undefined;

  if (effect.verb === "checkout" || effect.verb === "switch") {
    const target = effect.args.findLast((word) => word === "-" || !word.startsWith("-"));
    const [file] = target ? await differingAt(root, target === "-" ? "@{-1}" : target, files) : [];
    return file && `${root}/${file}`;
  }
  if (effect.verb !== "stash") return undefined;
  const only = effect.args.includes("--") ? effect.args.slice(effect.args.indexOf("--") + 1) : ["."];
  const taken = files.filter((file) =>
    only.some((spec) => /^[.:]\W*$|[*?[]/.test(spec) || file.includes(spec.replace(/^[./]*\//, "")))
  );
  for (const change of stashChanges(effect.args)) {
    const stash: WriteEffect = { kind: "write", path: root, reach: "tree", change, source: "HEAD" };
    for (const file of taken) if (await wouldChange(root, stash, `${root}/${file}`)) return `${root}/${file}`;
  }
  return undefined;
}
