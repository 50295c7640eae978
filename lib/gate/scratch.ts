import type { Effect } from "../model/effect.ts";
import type { HostPlaces } from "../model/host.ts";
import type { Machine } from "../model/machine.ts";
import { pathWithin, realPath } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import { worktreeOf } from "../state/project.ts";

function isTemporary(machine: Machine, path: string): boolean {
  const folders = [
    ...["TMPDIR", "TEMP", "TMP"].flatMap((name) => machine.env(name) ?? []),
    "/tmp",
    "/var/tmp",
    "/dev/shm",
  ];
  return folders.some((folder) =>
    pathWithin(machine.platform, realPath(machine, machine.cwd, folder), path) !== undefined
  ) &&
    worktreeOf(machine, path) === undefined;
}

/** Whether an effect is a write that no workflow gates: to a host's plans and memory, or to a temporary file. */
export function isScratch({ machine, root }: Project, places: HostPlaces, effect: Effect): boolean {
  if (effect.kind !== "write") return false;
  const { path } = effect;
  if ((pathWithin(machine.platform, root, path) ?? pathWithin(machine.platform, path, root)) !== undefined) {
    return places.isScratch(path);
  }
  return places.isScratch(path) || isTemporary(machine, path);
}
