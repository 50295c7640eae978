import { STAGE_IDS, type StageId } from "../../model/stage.ts";

export const FEATURES_FOLDER = "docs/features";
export const PROJECT_FOLDER = "docs/project";
export const LEGACY_FOLDER = ".flowguard";
export const WAIVERS_PATH = `${PROJECT_FOLDER}/waivers.md`;

const MAX_ID_LENGTH = 100;

/** One stage document. A project stage belongs to no task. */
export interface StagePlace {
  readonly stage: StageId;
  readonly taskId?: string;
}

export function isTaskId(word: string): boolean {
  return word.length <= MAX_ID_LENGTH && /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(word);
}

/** These three documents are shared by all tasks. */
export function isProjectStage(stage: StageId): boolean {
  return stage === "02-architecture" || stage === "07-standards" || stage === "10-release";
}

/** Relative to the project root. */
export function stagePath(taskId: string, stage: StageId): string {
  return `${isProjectStage(stage) ? PROJECT_FOLDER : `${FEATURES_FOLDER}/${taskId}`}/${stage}.md`;
}

/** The stage document at a root-relative path, if it is one. */
export function stageAt(path: string): StagePlace | undefined {
  const stage = STAGE_IDS.find((id) => path.endsWith(`/${id}.md`));
  const taskId = path.split("/")[2] ?? "";
  if (!stage || path !== stagePath(taskId, stage)) return undefined;
  if (isProjectStage(stage)) return { stage };
  return isTaskId(taskId) ? { stage, taskId } : undefined;
}
