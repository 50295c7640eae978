import type { Effect } from "../core/effect.ts";
import { removeFile, replaceFile } from "../core/files.ts";
import { pathWithin } from "../core/paths.ts";
import { conflictedFiles, operationInProgress } from "../git/queries.ts";
import type { Project } from "../project/project.ts";
import { isOwnWorktree } from "../project/root.ts";
import { content } from "./evaluate.ts";

const STEPS = ["--continue", "--abort", "--skip", "--quit"];

async function isResolution(project: Project, effect: Effect, conflicted: readonly string[]): Promise<boolean> {
  switch (effect.kind) {
    case "write":
      return conflicted.includes(pathWithin(project.machine.platform, project.root, effect.path) ?? "");
    case "stage":
      return (await (await content()).stagedFiles(project, effect))?.every((file) => conflicted.includes(file)) ??
        false;
    case "run":
      return effect.role === "test" || effect.role === "lint";
    case "git":
      return effect.role === "history" && effect.args.length === 1 && STEPS.includes(effect.args.join());
    case "commit":
      // `git merge --continue` is this very command.
      return effect.takes === "index" && !effect.amend && !effect.redirected && !effect.skipsHooks &&
        isOwnWorktree(project, effect.cwd);
    default:
      return false;
  }
}

/** The effects that remain once those that finish an approved merge or rebase are taken out. */
export async function beyondOperation(project: Project, effects: readonly Effect[]): Promise<readonly Effect[]> {
  if (!isOperationApproved(project) || !await operationInProgress(project.root)) return effects;
  const conflicted = await conflictedFiles(project.root);
  const rest: Effect[] = [];
  for (const effect of effects) if (!await isResolution(project, effect, conflicted)) rest.push(effect);
  return rest;
}

// The file's existence says that a person approved the merge, rebase or the like that is now under way.
const MARK = "operation-approved";

export function isOperationApproved({ machine, stateDir }: Project): boolean {
  return machine.disk.kind(`${stateDir}/${MARK}`) === "file";
}

export function approveOperation({ stateDir }: Project): void {
  replaceFile(`${stateDir}/${MARK}`, "", 0o600);
}

export function endOperation({ stateDir }: Project): void {
  removeFile(`${stateDir}/${MARK}`);
}
