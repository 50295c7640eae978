import { DISK } from "../core/disk.ts";
import { removeFile } from "../core/files.ts";
import type { Project } from "../project/project.ts";
import { makeStateDir } from "../project/state.ts";

const CALLS = "calls";

/** Notes that a host called the hook: the time is the file's mtime, and its text names the project. */
export function noteCall(project: Pick<Project, "stateDir" | "root">, host: string): void {
  const path = `${project.stateDir}/${CALLS}/${host}`;
  try {
    try {
      const now = new Date();
      Deno.utimeSync(path, now, now);
    } catch {
      makeStateDir(project, CALLS);
      Deno.writeTextFileSync(path, project.root, { mode: 0o600 });
    }
  } catch {
    // `doctor` reports a state folder that cannot be written; the call itself must go on.
  }
}

/** When each host last called, in ISO 8601. */
export function lastCalls({ stateDir }: Pick<Project, "stateDir">): Record<string, string | undefined> {
  const folder = `${stateDir}/${CALLS}`;
  return Object.fromEntries(
    DISK.list(folder).map((host) => [host, Deno.lstatSync(`${folder}/${host}`).mtime?.toISOString()]),
  );
}

/** The root of the project that a state folder belongs to, if this host has called for it. */
export function calledFor({ stateDir }: Pick<Project, "stateDir">, host: string): string | undefined {
  return DISK.readText(`${stateDir}/${CALLS}/${host}`);
}

export function forgetCalls({ stateDir }: Pick<Project, "stateDir">, host: string): void {
  removeFile(`${stateDir}/${CALLS}/${host}`);
}
