import type { WriteEffect } from "../model/effect.ts";
import { pathWithin } from "../model/paths.ts";
import type { Project } from "../model/project.ts";

/** Whether a write to a folder above `path` can change it: a removal, a move, an unpacked archive, a Git restore. */
export async function reachesDown({ machine, root }: Project, effect: WriteEffect, path: string): Promise<boolean> {
  const { disk, platform } = machine;
  const below = pathWithin(platform, effect.path, path);
  if (!below || effect.change === "mkdir" || effect.change === "format") return false;
  if (effect.names) {
    const { anyNamed } = await import("./name_globs.ts");
    if (!anyNamed(effect.names, [...below.split("/"), ...disk.list(path)])) return false;
  }
  // What takes the place of its own folder, such as a symlink or a copied tree, may bring the file along.
  if (disk.kind(path) === "missing") return effect.change === "edit" && !effect.names && !below.includes("/");
  if (effect.change === "edit" || effect.change === "remove") return true;
  return await (await import("../git/queries.ts")).wouldChange(root, effect, path);
}
