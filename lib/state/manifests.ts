import type { Project } from "../model/project.ts";
import { removeFile, replaceFile } from "./files.ts";
import { makeStateDir } from "./location.ts";
import { DISK } from "./machine.ts";

/** A large project's manifest takes megabytes. One that is dropped costs only the names of the changed files. */
const KEPT = 8;

type Place = Pick<Project, "stateDir">;

/** Keeps a manifest under a name made of hex digits, and drops the oldest ones in that folder of the state. */
export function keepManifest(project: Place, folder: string, name: string, manifest: string): void {
  const directory = makeStateDir(project, folder);
  replaceFile(`${directory}/${name}`, manifest, 0o600);
  const ages = DISK.list(directory).filter((other) => !other.startsWith(".")).flatMap((other) => {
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
