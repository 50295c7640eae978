import { dirname } from "pathe";
import type { Effect } from "../model/effect.ts";
import type { Machine } from "../model/machine.ts";
import { foldPath, pathWithin } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import { findRoot, openProject, type Search } from "../state/project.ts";

function placeOf(effect: Effect): string | undefined {
  if (effect.kind === "write") return effect.reach === "tree" ? effect.path : dirname(effect.path);
  return "cwd" in effect ? effect.cwd : undefined;
}

/**
 * Sorts effects by the project whose rules they must pass. A file is judged by its own project wherever the call
 * comes from, or a shell started one folder up would be a way round. The calling project also judges what leaves it.
 */
export async function byOwner(
  machine: Machine,
  home: Project | undefined,
  search: Search,
  effects: readonly Effect[],
): Promise<Map<Project, Effect[]>> {
  const fold = (path: string): string => foldPath(machine.platform, path);
  const owners = new Map<Project, Effect[]>(home ? [[home, []]] : []);
  const byPlace = new Map<string, Project | undefined>();

  async function ownerAt(place: string, reach: Search): Promise<Project | undefined> {
    const root = findRoot(machine, place, reach);
    if (root === undefined) return undefined;
    const project = [...owners.keys()].find((known) => fold(known.root) === fold(root)) ??
      await openProject(machine, root);
    if (!owners.has(project)) owners.set(project, []);
    return project;
  }

  for (const effect of effects) {
    const place = placeOf(effect);
    // A repository that nobody set up is guarded only for calls made inside it, and against commits from no project.
    const reach = search === "any" && (home || effect.kind !== "commit") ? "marked" : search;
    if (place !== undefined && !byPlace.has(reach + place)) byPlace.set(reach + place, await ownerAt(place, reach));
    const owner = byPlace.get(reach + place) ?? home;
    const isNested = home && owner && pathWithin(machine.platform, home.root, owner.root) !== undefined;
    if (home && !isNested) owners.get(home)?.push(effect);
    if (!owner) continue;
    const fromOutside = owner !== home && owner.workflow === "stages" && effect.kind === "commit";
    owners.get(owner)?.push(fromOutside ? { ...effect, redirected: true } : effect);
  }
  return owners;
}
