import { keepManifest, keptManifest } from "../checks/manifest.ts";
import { sha256 } from "../core/digest.ts";
import { Fault } from "../core/fault.ts";
import { removeFile, replaceFile } from "../core/files.ts";
import type { Project } from "../project/project.ts";
import { gitDirectoryOf } from "../project/root.ts";

const WATCHED = "watched";

/** Holds how the reflog looked when every commit in it had been accounted for. */
const STAMP = "reflog-stamp";

/** Noticing decides nothing, so Git or state that cannot be read must not stand in the way of a call. */
async function ifPossible<T>(notice: () => Promise<T>): Promise<T | undefined> {
  try {
    return await notice();
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

async function presentManifest(project: Project): Promise<string> {
  const [{ manifestOf }, { surveyProject }] = await Promise.all([
    import("../checks/manifest.ts"),
    import("../git/survey.ts"),
  ]);
  return await manifestOf(project, await surveyProject(project), []);
}

/** Remembers the project's content before a call that runs its code. */
export async function watchTree(project: Project, callKey: string): Promise<void> {
  await ifPossible(async () => keepManifest(project, WATCHED, await sha256(callKey), await presentManifest(project)));
}

/** The root-relative files that changed since `watchTree`, which this ends. */
export async function changedSinceWatch(project: Project, callKey: string): Promise<string[]> {
  const name = await sha256(callKey);
  const before = keptManifest(project, WATCHED, name);
  if (before === undefined) return [];
  return await ifPossible(async () => {
    removeFile(`${project.stateDir}/${WATCHED}/${name}`);
    return (await import("../checks/manifest.ts")).changedBetween(before, await presentManifest(project));
  }) ?? [];
}

/** Changes whenever HEAD moves, in either of Git's ways to store refs. */
function reflogStamp({ machine, root, worktree = root }: Project): string {
  const directory = gitDirectoryOf(machine, worktree);
  try {
    const { size, mtime } = Deno.statSync(`${directory}/logs/HEAD`);
    return `${size} ${mtime?.getTime()}`;
  } catch {
    return machine.disk.readText(`${directory}/reftable/tables.list`) ?? "";
  }
}

/** The gate has let a commit or a history command through, so the next commit is no surprise. */
export async function expectCommit(project: Project): Promise<void> {
  await ifPossible(async () => await (await import("./commit_watch.ts")).awaitCommit(project));
}

/** The short ids of the commits made here that passed no gate. Each is given once. */
export async function ungatedCommits(project: Project): Promise<string[]> {
  const stamp = reflogStamp(project);
  if (project.machine.disk.readText(`${project.stateDir}/${STAMP}`) === stamp) return [];
  return await ifPossible(async () => {
    const commits = await (await import("./commit_watch.ts")).takeUngated(project);
    replaceFile(`${project.stateDir}/${STAMP}`, stamp, 0o600);
    return commits;
  }) ?? [];
}
