import { otherProjects } from "../checks/nested.ts";
import { activeWaiver } from "../approvals/waiver.ts";
import type { Owner } from "../checks/evidence.ts";
import { checksRefusal, type ContentGate, wantedEvidence, type Wishes } from "../checks/gate.ts";
import type { Action, CommitEffect, StageEffect } from "../core/effect.ts";
import { Fault } from "../core/fault.ts";
import type { Refusal } from "../core/refusal.ts";
import { type CommitContent, commitContent, stagedFiles } from "../git/commit.ts";
import type { Project } from "../project/project.ts";
import { classOfFiles } from "./paths.ts";
import { gatesCommits, plansOf, policyOf } from "./presets.ts";

type Stagings = readonly StageEffect[];

/** The waiver in force, where the workflow has waivers. */
export async function waiverOf(project: Project): ReturnType<typeof activeWaiver> {
  return policyOf(project).approves.includes("waiver") ? await activeWaiver(project) : undefined;
}

/** Whose evidence counts for this session, and what the workflow wants of it. */
export async function wishesOf(project: Project, session: string | undefined): Promise<Wishes> {
  const owner = await (await plansOf(project))?.tasks?.current(project, session);
  return { always: policyOf(project).always, owner, waived: !!await waiverOf(project) };
}

export async function evidenceGate(
  project: Project,
  session: string | undefined,
  gate: ContentGate,
): Promise<Refusal | undefined> {
  return await checksRefusal(project, gate, await wishesOf(project, session));
}

/**
 * Who gets the evidence of `gatepost check`. Under a waiver the commit may come from a session with no task, so the
 * worktree gets it as well.
 */
export async function checkOwners(project: Project, id: string | undefined): Promise<(Owner | undefined)[]> {
  const tasks = (await plansOf(project))?.tasks;
  if (!tasks) return [undefined];
  if (!await waiverOf(project)) return [await tasks.chosen(project, id)];
  try {
    return [await tasks.chosen(project, id), undefined];
  } catch (error) {
    if (id === undefined && error instanceof Fault) return [undefined];
    throw error;
  }
}

/** Lets `record` note what an agent's own call showed, unless the session has no evidence that it could bear on. */
export async function observing<T>(
  project: Project,
  session: string,
  record: (owner: Owner | undefined) => Promise<T>,
): Promise<T | undefined> {
  if (!gatesCommits(project)) return undefined;
  const tasks = (await plansOf(project))?.tasks;
  const owner = await tasks?.current(project, session);
  return tasks && !owner && !await waiverOf(project) ? undefined : await record(owner);
}

function exempts(project: Project, content: CommitContent): boolean {
  return content.readable && content.files.length > 0 &&
    ["free", policyOf(project).exempts].includes(classOfFiles(project, content.files));
}

export async function isExempt(project: Project, commit: CommitEffect, before: Stagings): Promise<boolean> {
  return exempts(project, await commitContent(project, commit, before));
}

/** Whether one commit takes what was checked, after the staging that the same command does before it. */
export async function commitRefusal(
  project: Project,
  session: string | undefined,
  commit: CommitEffect,
  before: Stagings,
): Promise<Refusal | undefined> {
  const wishes = await wishesOf(project, session);
  const plans = await plansOf(project);
  if (wantedEvidence(project, "git_commit", wishes).length === 0 && !plans?.commitRefusal) return undefined;
  const content = await commitContent(project, commit, before);
  const isCode = (path: string): boolean => ["test_write", "code_write"].includes(classOfFiles(project, [path]));
  const refusal = exempts(project, content)
    ? undefined
    : await checksRefusal(project, "git_commit", wishes, { content, isCode });
  return refusal ?? await plans?.commitRefusal?.(project, commit, content);
}

/** Staging only specs is a spec write, so that a plan can be reviewed before there is any code. */
export async function stagingAction(project: Project, effect: StageEffect): Promise<Action> {
  const files = await stagedFiles(project, effect) ?? [];
  const strictest = classOfFiles(project, files);
  if (files.length > 0 && (strictest === "free" || strictest === "spec_write")) return "spec_write";
  return effect.mode === "other" && strictest === "test_write" ? "test_write" : "code_write";
}

export { otherProjects, stagedFiles };
