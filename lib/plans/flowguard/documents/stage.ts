/** Stage numbers as the command line takes them, with runs as ranges: `01-03 07`. */
export function stageWords(stages: readonly Pick<StageState, "id">[]): string {
  const numbers = stages.map(({ id }) => parseInt(id, 10));
  const word = (number: number): string => String(number).padStart(2, "0");
  return numbers.filter((number) => !numbers.includes(number - 1)).map((first) => {
    let last = first;
    while (numbers.includes(last + 1)) last++;
    return last === first ? word(first) : `${word(first)}-${word(last)}`;
  }).join(" ");
}

/** The stages that a word names: `3`, `03`, `03-solution`, or a range such as `01-07`. */
export function stagesNamed(word: string): StageId[] | undefined {
  const named = STAGE_IDS.find((id) => id === word);
  if (named) return [named];
  const [, first, last = first] = /^(\d\d?)(?:-(\d\d?))?$/.exec(word) ?? [];
  const [from, to] = [Number(first), Number(last)];
  return from >= 1 && from <= to && to <= STAGE_IDS.length ? STAGE_IDS.slice(from - 1, to) : undefined;
}

export const STAGE_IDS = [
  "01-requirements",
  "02-architecture",
  "03-solution",
  "04-testcases",
  "05-hld",
  "06-lld",
  "07-standards",
  "08-review",
  "09-docs",
  "10-release",
] as const;
export type StageId = typeof STAGE_IDS[number];

export const STAGE_STATUSES = [
  "pending",
  "in_progress",
  "pending_acceptance",
  "accepted",
  "inherited",
  "skipped",
  "invalidated",
] as const;
export type StageStatus = typeof STAGE_STATUSES[number];

/** How many stages, from 01, each level needs. */
export const STAGES_NEEDED = { active: 0, approved: 7, reviewed: 9, released: 10 } as const;

export interface StageState {
  readonly id: StageId;
  /** Relative to the project root. */
  readonly path: string;
  /** After fingerprints and the ledger have had their say. */
  readonly status: StageStatus;
  /** Why a stored approval does not count: the text changed, an earlier stage did, or the ledger never saw it. */
  readonly lapse?: "content" | "upstream" | "unvouched";
}

export function isSatisfied(status: StageStatus): boolean {
  return status === "accepted" || status === "inherited" || status === "skipped";
}

export function isUnwritten({ status }: StageState): boolean {
  return status === "pending" || status === "in_progress";
}

export const FEATURES_FOLDER = "docs/features";
export const PROJECT_FOLDER = "docs/project";
export const LEGACY_FOLDER = ".flowguard";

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
