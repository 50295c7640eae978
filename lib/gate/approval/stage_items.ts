import { approvedText, contentFingerprint, sealOf } from "../../documents/stages/fingerprint.ts";
import { stagePath } from "../../documents/stages/location.ts";
import { parseDocument, soundDocument, type StageDocument, withFields } from "../../documents/stages/metadata.ts";
import { releaseScope } from "../../documents/stages/release_scope.ts";
import { StageReader } from "../../documents/stages/statuses.ts";
import { Fault } from "../../model/fault.ts";
import * as say from "../../model/messages/approvals.ts";
import { fixThenRun, issueList } from "../../model/messages/validation.ts";
import type { Project } from "../../model/project.ts";
import { isSatisfied, STAGE_IDS, type StageId, type StageState, type StageStatus } from "../../model/stage.ts";
import type { Task } from "../../model/task.ts";
import { replaceFile } from "../../state/files.ts";
import { Ledger, setSeals } from "../../state/stage_ledger.ts";
import { stageWords } from "../../workflows/stages.ts";
import { worktreeDocuments } from "../board.ts";
import { documentOrBlank, moveTo, type StageIssue, stageIssues } from "../stage_moves.ts";
import { compared, type Item } from "./item.ts";
import { approveCommand, type Request } from "./request.ts";

interface Decision {
  readonly status: StageStatus;
  readonly reason: string | undefined;
}

/** A renewal repeats the earlier decision, so that a skipped stage stays skipped. */
function decisionFor({ skip, inherit }: Partial<Request>, renewed: StageDocument | undefined): Decision {
  if (skip ?? inherit) return { status: skip ? "skipped" : "inherited", reason: skip ?? inherit };
  if (!renewed || renewed.status === "accepted") return { status: "accepted", reason: undefined };
  return { status: renewed.status, reason: renewed.fields.approval?.replace(/^(?:terminal|dialog):\S+ /, "") };
}

/** The rows are written before the text is hashed, since writing them may add one or strip its padding. */
async function approved(text: string, status: StageStatus, upstream: string): Promise<string> {
  const written = withFields(text, { status, approval: "", upstream, content: "" });
  return withFields(written, { content: await contentFingerprint(written) });
}

async function stageItem(
  project: Project,
  { id, path }: StageState,
  text: string,
  { status, reason }: Decision,
  renewal: boolean,
): Promise<Item> {
  const comparison = await compared(project, path, approvedText(text));
  const silent = renewal || status === "skipped";
  return {
    name: id,
    path,
    summary: say.stage(status, path, reason, renewal ? say.renewed : silent ? undefined : comparison.extent),
    ...!silent && { text: comparison.text, isDiff: comparison.isDiff },
    bound: [path, sealOf(parseDocument(path, text)), reason],
    async record(reference: string): Promise<void> {
      const final = withFields(text, { approval: [reference, reason ?? []].flat().join(" ") });
      await setSeals(project, "approved", [[path, sealOf(parseDocument(path, final))]]);
      replaceFile(`${project.root}/${path}`, final);
      await setSeals(project, "reopened", [[path, undefined]]);
      // The text of a skipped stage was not shown, so a later diff must not start from it.
      if (status !== "skipped") await comparison.remember();
    },
  };
}

/** The release document, if it holds an approval that covers this task. */
function approvedRelease({ machine, root }: Project, task: Task): StageDocument | undefined {
  const path = stagePath(task.id, "10-release");
  const document = soundDocument(path, machine.disk.readText(`${root}/${path}`));
  return document && sealOf(document) && releaseScope(document).features.has(task.id) ? document : undefined;
}

/** Why a stage cannot be approved yet: the task's own earlier stages first, then the other features of a release. */
async function blocked(reader: StageReader, task: Task, stage: StageId, earlier: StageState[]): Promise<Fault> {
  const waiting = (taskId: string, open: StageState[]): Fault => {
    const command = approveCommand({ words: stageWords(open).split(" "), task: taskId });
    const fix = taskId === task.id ? say.firstRun(command) : say.firstRunOrUnlist(command, taskId);
    return new Fault("governance_stage_required", say.waitsFor(stage, taskId, stageWords(open)), fix, 2);
  };
  if (earlier.length > 0) return waiting(task.id, earlier);
  for (const { taskId } of await reader.inputs(task.id, stage) ?? []) {
    const open = (await reader.board(taskId, STAGE_IDS.length - 1)).filter(({ status }) => !isSatisfied(status));
    if (open.length > 0) return waiting(taskId, open);
  }
  return new Fault("validation_failed", say.noReleaseScope, fixThenRun(`gatepost validate 10 --task ${task.id}`), 1);
}

/**
 * The named stages that are not satisfied, and the later ones that lapsed only through them. Each is judged as if
 * those before it had been approved already.
 */
export async function stageItems(
  project: Project,
  task: Task,
  named: readonly StageId[],
  request: Request,
): Promise<Item[]> {
  const read = worktreeDocuments(project);
  const ledger = new Ledger(project);
  const planned = new Map<string, string>();
  const look = (): StageReader =>
    new StageReader(
      (path) => planned.get(path) ?? read(path),
      (path, seal) => planned.has(path) || ledger.vouches(path, seal),
    );
  const items: Item[] = [];
  const invalid: StageIssue[][] = [];
  let outdated: StageDocument | undefined;
  for (const stage of STAGE_IDS) {
    const asked = named.includes(stage);
    if (!asked && (items.length === 0 || stage === "10-release")) continue;
    const reader = look();
    const state = await reader.state(task.id, stage);
    const renewal = state.lapse === "upstream";
    if (asked ? isSatisfied(state.status) && !outdated : !renewal) continue;

    const document = documentOrBlank(project, task, stage);
    const decision = decisionFor(asked ? request : {}, renewal ? document : undefined);
    const strict = decision.status === "accepted";
    const issues = strict ? stageIssues(project, task, stage, document) : [];
    if (asked && issues.length > 0) invalid.push(issues);
    if (issues.length > 0 || invalid.length > 0) continue;
    const upstream = await reader.upstream(task.id, stage);
    const earlier = (await reader.board(task.id, strict || !upstream ? STAGE_IDS.indexOf(stage) : 0))
      .filter(({ status }) => !isSatisfied(status));
    if (!upstream || earlier.length > 0) {
      if (asked) throw await blocked(reader, task, stage, earlier);
      continue;
    }
    const text = await approved(document.text, decision.status, upstream);
    planned.set(state.path, text);
    items.push(await stageItem(project, state, text, decision, renewal));
    // A release accepted the earlier approval of this stage, even if the text is the same.
    if (stage === "09-docs") outdated = approvedRelease(project, task);
  }
  if (invalid.length > 0) {
    throw new Fault("validation_failed", say.notReady(issueList(invalid.flat())), say.fixOrSkip(task.id), 1);
  }
  const [first, ...rest] = items;
  if (!first || !outdated || named.includes("10-release")) return items;
  const release = outdated;
  const record = async (reference: string): Promise<void> => {
    await moveTo(project, release, "pending_acceptance");
    await first.record(reference);
  };
  return [{ ...first, record }, ...rest];
}
