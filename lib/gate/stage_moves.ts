import { sealOf } from "../documents/stages/fingerprint.ts";
import type { Issue } from "../documents/stages/issue.ts";
import { stagePath } from "../documents/stages/location.ts";
import { parseDocument, type StageDocument, withFields } from "../documents/stages/metadata.ts";
import { validateStage } from "../documents/stages/validation.ts";
import type { Project } from "../model/project.ts";
import { isSatisfied, STAGE_IDS, type StageId, type StageState } from "../model/stage.ts";
import type { Task } from "../model/task.ts";
import type { Language } from "../model/text.ts";
import { replaceFile } from "../state/files.ts";
import { withLock } from "../state/lock.ts";
import { setSeals } from "../state/stage_ledger.ts";
import { openStages, worktreeDocuments } from "./board.ts";
import { blankStage } from "./task_binding.ts";

export interface StageIssue extends Issue {
  readonly path: string;
}

/** The stages that a word names: `3`, `03`, `03-solution`, or a range such as `01-07`. */
export function stagesNamed(word: string): StageId[] | undefined {
  const named = STAGE_IDS.find((id) => id === word);
  if (named) return [named];
  const [, first, last = first] = /^(\d\d?)(?:-(\d\d?))?$/.exec(word) ?? [];
  const [from, to] = [Number(first), Number(last)];
  return from >= 1 && from <= to && to <= STAGE_IDS.length ? STAGE_IDS.slice(from - 1, to) : undefined;
}

/** A stage's document, or the blank one that it would be. */
export function documentOrBlank(project: Project, task: Task, stage: StageId): StageDocument {
  const path = stagePath(task.id, stage);
  return parseDocument(path, worktreeDocuments(project)(path) ?? blankStage(project, task, stage));
}

export function stageIssues(
  { machine, root }: Project,
  task: Task,
  stage: StageId,
  document: StageDocument,
): StageIssue[] {
  return validateStage(stage, document, { machine, root, taskId: task.id })
    .map((issue) => ({ ...issue, path: document.path }));
}

/** Issues as `--json` gives them. */
export function issueData(issues: readonly StageIssue[], language: Language): object[] {
  return issues.map(({ level, path, line, message, fix }) => ({
    level,
    path,
    line,
    message: message[language],
    fix: fix[language],
  }));
}

/** Leaves out the stages that hold their approval or need only its renewal, unless they are among `forced`. */
async function unsettled(
  project: Project,
  task: Task,
  stages: readonly StageId[],
  forced: readonly StageId[],
): Promise<StageState[]> {
  const reader = openStages(project);
  const states: StageState[] = [];
  for (const stage of stages) states.push(await reader.state(task.id, stage));
  return states.filter(({ id, status, lapse }) => forced.includes(id) || !isSatisfied(status) && lapse !== "upstream");
}

/** Writes a status short of approval. A seal that the document held counts no more, even if it is typed back in. */
export async function moveTo(
  project: Project,
  document: StageDocument,
  status: "in_progress" | "pending_acceptance",
): Promise<void> {
  const seal = sealOf(document);
  if (seal) await setSeals(project, "reopened", [[document.path, seal]]);
  const cleared = seal ? { approval: "", upstream: "", content: "" } : {};
  const text = document.status === status ? document.text : withFields(document.text, { status, ...cleared });
  if (text !== worktreeDocuments(project)(document.path)) replaceFile(`${project.root}/${document.path}`, text);
}

/** Puts stages in progress and gives those that it did. Only one that is named `alone` gives up its approval. */
export function startStages(
  project: Project,
  task: Task,
  stages: readonly StageId[],
  alone: readonly StageId[],
): Promise<StageState[]> {
  return withLock(project, async () => {
    const started = await unsettled(project, task, stages, alone);
    for (const { id } of started) await moveTo(project, documentOrBlank(project, task, id), "in_progress");
    return started;
  });
}

/** Puts each valid stage up for approval. Those that fail are left in progress. */
export function submitStages(
  project: Project,
  task: Task,
  stages: readonly StageId[],
): Promise<{ moved: StageState[]; failed: StageState[]; issues: StageIssue[] }> {
  return withLock(project, async () => {
    const judged = (await unsettled(project, task, stages, [])).map((state) => {
      const document = documentOrBlank(project, task, state.id);
      return { state, document, issues: stageIssues(project, task, state.id, document) };
    });
    for (const { document, issues } of judged) {
      await moveTo(project, document, issues.length > 0 ? "in_progress" : "pending_acceptance");
    }
    return {
      moved: judged.filter(({ issues }) => issues.length === 0).map(({ state }) => state),
      failed: judged.filter(({ issues }) => issues.length > 0).map(({ state }) => state),
      issues: judged.flatMap(({ issues }) => issues),
    };
  });
}
