import { basename } from "pathe";
// @ts-types="@types/picomatch"
import picomatch from "picomatch";
import type { WriteEffect } from "../core/effect.ts";
import { pathWithin } from "../core/paths.ts";
import { wouldChange } from "../git/queries.ts";
import type { Project } from "../project/project.ts";
import { mayYield } from "../shell/selection.ts";

/** Whether the tests that narrow a write to a tree leave `path` in it. */
export async function leavesIn({ machine }: Project, effect: WriteEffect, path: string): Promise<boolean> {
  const { disk, platform } = machine;
  const below = pathWithin(platform, effect.path, path)?.split("/").filter(Boolean) ?? [];
  if (effect.names) {
    const { anyNamed } = await import("./reach.ts");
    if (!anyNamed(effect.names, [...below, basename(path), ...disk.list(path)])) return false;
  }
  return !effect.selection ||
    mayYield(disk, effect.selection, effect.path, below);
}

/** Whether a write to a folder above `path` can change it: a removal, a move, an unpacked archive, a Git restore. */
export async function reachesDown(project: Project, effect: WriteEffect, path: string): Promise<boolean> {
  const { root, machine: { disk, platform } } = project;
  const below = pathWithin(platform, effect.path, path);
  if (!below || effect.change === "mkdir" || effect.change === "format") return false;
  if (!await leavesIn(project, effect, path)) return false;
  // What takes the place of its own folder, such as a symlink or a copied tree, may bring the file along.
  if (disk.kind(path) === "missing") return effect.change === "edit" && !effect.names && !below.includes("/");
  if (effect.change === "edit" || effect.change === "remove") return true;
  return await wouldChange(root, effect, path);
}

/** Whether any of these file names matches one of the globs, in any case, as `find -iname` would have it. */
export function anyNamed(globs: readonly string[], names: readonly string[]): boolean {
  const matches = picomatch([...globs], { dot: true, nocase: true, windows: false });
  return names.some((name) => matches(name));
}
