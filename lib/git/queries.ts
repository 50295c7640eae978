import { resolve } from "pathe";
import type { WriteEffect } from "../core/effect.ts";
import { Fault, unlessFault } from "../core/fault.ts";
import { git, gitBytesSync, gitList } from "./run.ts";

/** What Git leaves in its directory while an operation waits for the user, most specific first. */
const OPERATIONS = [
  ["rebase-apply/applying", "am"],
  ["rebase-apply", "rebase"],
  ["rebase-merge", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
] as const;

/** What `name` expands to; nothing when it is no alias or Git cannot say. */
export function gitAlias(cwd: string, name: string): string | undefined {
  return unlessFault(() =>
    new TextDecoder().decode(gitBytesSync(cwd, ["config", "--get", `alias.${name}`])).trim() || undefined
  );
}

/** The id that a revision names, if it names one. */
export async function resolveRevision(cwd: string, revision: string): Promise<string | undefined> {
  return await git(cwd, ["rev-parse", "-q", "--verify", "--end-of-options", revision], { optional: true }) || undefined;
}

/** Nothing before the first commit. */
export function headCommit(cwd: string): Promise<string | undefined> {
  return resolveRevision(cwd, "HEAD");
}

export async function tagNames(cwd: string): Promise<string[]> {
  return (await git(cwd, ["for-each-ref", "--format=%(refname:strip=2)", "refs/tags"])).split("\n").filter(Boolean);
}

/** The verb whose `--continue` or `--abort` Git is waiting for. */
export async function operationInProgress(cwd: string): Promise<string | undefined> {
  const directory = await git(cwd, ["rev-parse", "--absolute-git-dir"]);
  for (const [marker, verb] of OPERATIONS) {
    if (await Deno.lstat(`${directory}/${marker}`).catch(() => undefined)) return verb;
  }
  return undefined;
}

/** The unmerged files below `cwd`, relative to it. */
export async function conflictedFiles(cwd: string): Promise<string[]> {
  const entries = await gitList(cwd, ["ls-files", "-z", "--unmerged", "--resolve-undo"]);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
}

/** The Git directory that all worktrees of the repository share. */
export async function commonDirectory(cwd: string): Promise<string> {
  return resolve(cwd, await git(cwd, ["rev-parse", "--git-common-dir"]));
}

/** Where the repository's own configuration puts its hooks. */
export async function hooksDirectory(cwd: string): Promise<string> {
  // One host empties core.hooksPath for its agent's commands through these variables.
  const env = { GIT_CONFIG_COUNT: "0", GIT_CONFIG_PARAMETERS: "" };
  return resolve(cwd, await git(cwd, ["rev-parse", "--git-path", "hooks"], { env }));
}

function changeQuery({ change, source, excludes = [] }: WriteEffect): string[] {
  const untracked = ["ls-files", "--others", ...excludes.map((pattern) => `--exclude=${pattern}`)];
  if (change === "clean") return [...untracked, "--exclude-standard"];
  if (change === "clean-ignored") return untracked;
  // Unlike --name-only, a patch leaves out a file that was merely touched.
  return source === undefined ? ["diff-files", "--patch"] : ["diff-index", "--patch", "--end-of-options", source];
}

/** Whether a restore or clean would really change `path`. When Git cannot say, it might. */
export async function wouldChange(cwd: string, effect: WriteEffect, path: string): Promise<boolean> {
  try {
    return await git(cwd, ["--literal-pathspecs", ...changeQuery(effect), "--", path], { env: { LC_ALL: "C" } }) !== "";
  } catch (error) {
    if (error instanceof Fault) return !error.message.includes("outside repository");
    throw error;
  }
}
