import { stageAt } from "../documents/stages/location.ts";
import { commitContent, stagedBy, stagedText } from "../git/commit.ts";
import { CONFIG_FILE } from "../model/config.ts";
import type { Action, CommitEffect, StageEffect } from "../model/effect.ts";
import type { CommitContent, EvidenceKind } from "../model/evidence.ts";
import * as say from "../model/messages/gates.ts";
import { pathWithin, realPath } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import type { Task } from "../model/task.ts";
import { type Refusal, refuse } from "../model/verdict.ts";
import { readText } from "../state/files.ts";
import { type ContentGate, evidenceRefusal, requiredEvidence, uncheckedRefusal } from "../workflows/evidence.ts";
import { classifyPath, type PathClass, strictestClass } from "../workflows/paths.ts";
import { stageWords } from "../workflows/stages.ts";
import { activeWaiver } from "./approval/standing.ts";
import { unvouchedStages } from "./board.ts";
import { loadEvidence } from "./evidence.ts";
import { planGate } from "./gates.ts";
import { taskOf } from "./stages.ts";

/** `git commit`, with no option, at the project's root. */
export function plainCommit({ root }: Project): CommitEffect {
  return {
    kind: "commit",
    cwd: root,
    wrapped: false,
    redirected: false,
    skipsHooks: false,
    takes: "index",
    pathspecs: [],
    amend: false,
  };
}

interface Needs {
  readonly task: Task | undefined;
  readonly kinds: readonly EvidenceKind[];
}

/** Whose evidence counts for this session, and which kinds the gate wants. */
export async function evidenceNeeds(project: Project, session: string | undefined, gate: ContentGate): Promise<Needs> {
  const staged = project.workflow === "stages";
  const task = staged ? await taskOf(project, session) : undefined;
  return { task, kinds: requiredEvidence(project, gate, task, staged && !!await activeWaiver(project)) };
}

export async function evidenceGate(
  project: Project,
  session: string | undefined,
  gate: ContentGate,
): Promise<Refusal | undefined> {
  const { task, kinds } = await evidenceNeeds(project, session, gate);
  return kinds.length === 0 ? undefined : evidenceRefusal(project, gate, kinds, await loadEvidence(project, task));
}

/** Only a person can have changed gatepost.yaml, so it may go into a commit along with the plan. */
function classOfFiles(project: Project, files: readonly string[]): PathClass {
  return strictestClass(files.map((file) => file === CONFIG_FILE ? "spec_write" : classifyPath(project, file)));
}

function isPlanOnly(project: Project, files: readonly string[]): boolean {
  return files.length > 0 && ["free", "spec_write"].includes(classOfFiles(project, files));
}

/** The root-relative files that staging takes. Where it takes none yet, an earlier command may write what it names. */
export async function stagedFiles(project: Project, effect: StageEffect): Promise<string[] | undefined> {
  const { machine, root } = project;
  const files = await stagedBy(project, effect);
  if (files?.length) return files;
  const named = effect.pathspecs?.map((spec) =>
    pathWithin(machine.platform, root, realPath(machine, effect.cwd, spec, false))
  );
  if (!named?.every((path) => path !== undefined)) return undefined;
  return named.map((path) => machine.disk.kind(`${root}/${path}`) === "directory" ? `${path}/` : path);
}

/** The files below these root-relative folders that differ from HEAD, staged or not. */
export async function uncommitted(project: Project, folders: readonly string[]): Promise<readonly string[]> {
  const everything: StageEffect = { kind: "stage", cwd: project.root, pathspecs: ["."], mode: "add" };
  const content = await commitContent(project, plainCommit(project), [everything]);
  const files = content.readable ? content.files : [];
  return files.filter((file) => folders.some((folder) => folder === "." || file.startsWith(`${folder}/`)));
}

/** Staging only specs is a spec write, so that a plan can be reviewed before there is any code. */
export async function stagingAction(project: Project, effect: StageEffect): Promise<Action> {
  const files = await stagedFiles(project, effect) ?? [];
  if (isPlanOnly(project, files)) return "spec_write";
  return effect.mode === "other" && classOfFiles(project, files) === "test_write" ? "test_write" : "code_write";
}

async function unvouchedRefusal(
  project: Project,
  { takes }: CommitEffect,
  content: CommitContent,
): Promise<Refusal | undefined> {
  const documents: { path: string; text: string }[] = [];
  for (const path of content.readable ? content.files.filter(stageAt) : []) {
    const texts = [
      await stagedText(project, path),
      takes === "index" ? undefined : readText(`${project.root}/${path}`),
    ];
    for (const text of texts) if (text !== undefined) documents.push({ path, text });
  }
  const paths = [...new Set(await unvouchedStages(project, documents))];
  if (paths.length === 0) return undefined;
  const stages = paths.flatMap((path) => stageAt(path) ?? []).map(({ stage }) => ({ id: stage }));
  return refuse("governance_stage_unvouched", say.unvouchedStages(paths, stageWords(stages)), "spec_write", paths);
}

/** The commit gate for one commit, after the staging that the same command does before it. */
export async function commitRefusal(
  project: Project,
  session: string | undefined,
  commit: CommitEffect,
  before: readonly StageEffect[],
): Promise<Refusal | undefined> {
  const { task, kinds } = await evidenceNeeds(project, session, "git_commit");
  const staged = project.workflow === "stages";
  if (!staged && kinds.length === 0) return undefined;
  const plan = await planGate(project, session, "git_commit");
  const [content, report] = await Promise.all([
    commitContent(project, commit, before),
    plan || kinds.length === 0 ? undefined : loadEvidence(project, task),
  ]);
  const exempt = content.readable && content.files.length > 0 &&
    (staged ? isPlanOnly(project, content.files) : classOfFiles(project, content.files) === "free");
  const refusal = exempt
    ? undefined
    : plan ?? (report && (evidenceRefusal(project, "git_commit", kinds, report) ?? uncheckedRefusal(project, content)));
  return refusal ?? (staged ? await unvouchedRefusal(project, commit, content) : undefined);
}
