import * as say from "../model/messages/gates.ts";
import type { Gate } from "../model/messages/gates.ts";
import { isSatisfied, type StageState } from "../model/stage.ts";
import type { Task } from "../model/task.ts";
import { type Refusal, refuse } from "../model/verdict.ts";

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

export function taskRefusal(gate: Gate, task: Task | undefined): Refusal | undefined {
  if (!task) return refuse("governance_context_required", say.noTask(gate), "spec_write", ["task_context"]);
  if (task.type !== "read_only") return undefined;
  return refuse("governance_read_only_context", say.readOnlyTask(gate, task.id), "spec_write", ["writable_task_type"]);
}

/** What an important change needs before its stages. */
export function scopeRefusal(
  gate: Gate,
  { id }: Task,
  { hasSpec, approved }: { readonly hasSpec: boolean; readonly approved: boolean },
): Refusal | undefined {
  if (!hasSpec) return refuse("governance_spec_required", say.noSpec(gate, id), "spec_write", ["spec_ref"]);
  if (approved) return undefined;
  return refuse("governance_approval_required", say.noScope(gate, id), "spec_write", ["scope_approved"]);
}

/** `board` holds just the stages that this gate needs. `isBlank` tells a document that is still to be filled in. */
export function stageRefusal(
  gate: Gate,
  task: Task,
  board: readonly StageState[],
  isBlank: (path: string) => boolean,
): Refusal | undefined {
  const open = board.filter(({ status }) => !isSatisfied(status));
  if (open.length === 0) return undefined;
  const unwritten = open.filter(({ status }) => status === "pending" || status === "in_progress");
  const message = say.stagesOpen(gate, task.id, stageWords(open), open.find(({ lapse }) => lapse));
  const onlyRelease = open[0]?.id === "10-release";
  const fix = unwritten.length > 0
    ? say.fillIn(unwritten.map(({ path }) => path).filter(isBlank), stageWords(unwritten))
    : say.askToApprove(`${onlyRelease ? "release" : stageWords(open)} --task ${task.id}`);
  const advice = { message, fix, needsPerson: unwritten.length === 0 };
  return refuse("governance_stage_required", advice, "test_write", open.map(({ id }) => id));
}

/** An accepted release document speaks only for the features that it lists; the last release's will not do. */
export function unlistedRefusal({ id }: Task, release: StageState, features: readonly string[]): Refusal | undefined {
  if (release.status !== "accepted" || features.includes(id)) return undefined;
  return refuse("governance_stage_required", say.unlisted(id, release.path), "test_write", [release.id]);
}

export function relativesRefusal(open: readonly string[]): Refusal | undefined {
  if (open.length === 0) return undefined;
  return refuse("governance_dependencies_incomplete", say.openRelatives(open), "spec_write", open);
}
