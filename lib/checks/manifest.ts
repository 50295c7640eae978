import { removeFile, replaceFile } from "../core/files.ts";
import { nameIn } from "../git/file_table.ts";
import { isFingerprinted, type Survey } from "../git/survey.ts";
import { makeStateDir, type Place } from "../project/state.ts";
import type { Owner } from "./evidence.ts";

/**
 * The content that evidence is bound to; its hash is the fingerprint. It is a sorted list of entries, each a name, a
 * tab and a value without tabs, joined by NUL.
 */
export type Manifest = string;

export async function manifestOf({ files }: Survey, owner?: Owner): Promise<Manifest> {
  return files.lines().filter(isFingerprinted).concat(await owner?.entries() ?? []).sort().join("\0");
}

/** The names whose entries differ, in order. */
export function changedBetween(before: Manifest, after: Manifest): string[] {
  if (before === after) return [];
  const [old, now] = [before.split("\0"), after.split("\0")];
  const names = new Set<string>();
  for (let i = 0, j = 0; i < old.length || j < now.length;) {
    const left = old[i];
    const right = now[j];
    if (left === right) {
      i++;
      j++;
    } else {
      const entry = right === undefined || (left !== undefined && left < right) ? old[i++] : now[j++];
      if (entry) names.add(nameIn(entry));
    }
  }
  return [...names];
}

/** A large project's manifest takes megabytes. One that is dropped costs only the names of the changed files. */
const KEPT = 8;

/** Keeps a manifest under a name made of hex digits, and drops the oldest ones in that folder of the state. */
export function keepManifest(project: Place, folder: string, name: string, manifest: string): void {
  const directory = makeStateDir(project, folder);
  replaceFile(`${directory}/${name}`, manifest, 0o600);
  const ages = project.machine.disk.list(directory).filter((other) => !other.startsWith(".")).flatMap((other) => {
    try {
      return [{ other, written: Deno.statSync(`${directory}/${other}`).mtime?.getTime() ?? 0 }];
    } catch {
      // Another process has just dropped it.
      return [];
    }
  });
  for (const { other } of ages.sort((a, b) => b.written - a.written).slice(KEPT)) removeFile(`${directory}/${other}`);
}

/** Has no size limit, unlike other reads: a manifest grows with the project. */
export function keptManifest({ stateDir }: Place, folder: string, name: string): string | undefined {
  try {
    const path = `${stateDir}/${folder}/${name}`;
    return Deno.statSync(path).isFile ? Deno.readTextFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
