import { DISK } from "../core/disk.ts";
import type { FileChange } from "../core/files.ts";
import { pathWithin } from "../core/paths.ts";
import { printable, type Text } from "../core/text.ts";
import { excludeFile, trackedAmong } from "../git/ignored.ts";
import type { Project } from "../project/project.ts";
import { appendLines, withoutLines } from "./lines.ts";
import * as say from "./messages.ts";

/**
 * Keeps files that hold this machine's paths out of commits, through the clone's own exclude list, or takes them off it.
 * Each entry names its project, since linked worktrees share the list.
 */
export async function planExclusion(
  { machine, root, worktree }: Project,
  paths: readonly string[],
  excluded: boolean,
): Promise<{ changes: FileChange[]; notes: Text[] }> {
  const names = paths.flatMap((path) => (worktree && pathWithin(machine.platform, worktree, path)) || []);
  if (!worktree || names.length === 0) return { changes: [], notes: [] };
  const path = await excludeFile(worktree);
  const tracked = excluded ? await trackedAmong(worktree, names) : [];
  const before = DISK.exactText(path);
  let after = before ?? "";
  for (const name of names) {
    const lines = [`# gatepost init, in ${printable(root)}`, `/${name.replace(/[\\*?[]/g, "\\$&")}`];
    const without = withoutLines(after, lines);
    if (!excluded || tracked.includes(name)) after = without;
    else if (without === after) after = appendLines(after, lines);
  }
  return { changes: after === (before ?? "") ? [] : [{ path, before, after }], notes: tracked.map(say.trackedWiring) };
}
