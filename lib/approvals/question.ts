import { presentContent } from "../checks/record.ts";
import { sha256 } from "../core/digest.ts";
import { Fault } from "../core/fault.ts";
import type { Text } from "../core/text.ts";
import { stageAdvice } from "../plans/flowguard/advice.ts";
import { stageItems } from "../plans/flowguard/approval.ts";
import { importStages } from "../plans/flowguard/board.ts";
import { stagesNamed, WAIVERS_PATH } from "../plans/flowguard/documents/stage.ts";
import type { Task } from "../plans/flowguard/documents/terms.ts";
import { scopeItems } from "../plans/flowguard/scope.ts";
import { taskFor } from "../plans/flowguard/tasks.ts";
import { planItems } from "../plans/openlogos/approval.ts";
import type { Workflow } from "../project/config.ts";
import { appendLog } from "../project/log.ts";
import type { Project } from "../project/project.ts";
import { withLock } from "../project/state.ts";
import { releaseItem, reviewItem } from "./acceptance.ts";
import { isRefusalId, refusalItem } from "./grants.ts";
import type { Item } from "./item.ts";
import * as say from "./messages.ts";
import type { Request } from "./request.ts";
import { waiverItem } from "./waiver.ts";

const MAX_REASON_LENGTH = 300;

/** What each workflow has to approve, besides stages and refusals. */
const SUBJECTS: Readonly<Record<Workflow, readonly string[]>> = {
  stages: ["scope", "review", "release", "waiver"],
  proposals: ["plan"],
  checks: ["review", "release"],
};

/** Everything that one answer decides. With no items, all of it is approved already. */
export interface Question {
  readonly task: Task | undefined;
  readonly items: readonly Item[];
  readonly digest: string;
}

/** Throws a usage `Fault` for a request that could never be approved. */
export function checkRequest({ workflow }: Project, { words, skip, inherit, reason }: Request): void {
  const known = (word: string, flow: Workflow): boolean =>
    isRefusalId(word) || SUBJECTS[flow].includes(word) || flow === "stages" && stagesNamed(word) !== undefined;
  const stray = words.find((word) => !known(word, workflow));
  if (stray !== undefined || words.length === 0) {
    const choices = [workflow === "stages" ? "01-07" : [], SUBJECTS[workflow]].flat();
    throw new Fault("usage", say.notApprovable(stray, workflow), say.chooseFrom(choices));
  }
  const hasStages = workflow === "stages" && words.some((word) => stagesNamed(word) || word === "release");
  if ((skip ?? inherit) !== undefined && (!hasStages || skip !== undefined && inherit !== undefined)) {
    throw new Fault("usage", say.misplacedSkip, say.skipExample);
  }
  if (words.includes("waiver") !== (reason !== undefined)) {
    throw new Fault("usage", say.misplacedReason, say.waiverExample);
  }
  if ([skip, inherit, reason].some((text) => text?.trim() === "" || (text?.length ?? 0) > MAX_REASON_LENGTH)) {
    throw new Fault("usage", say.badReason(MAX_REASON_LENGTH));
  }
}

/** Works out what a request would approve, and changes nothing. `session` is the agent's that asks, if one does. */
export async function prepareQuestion(project: Project, request: Request, session?: string): Promise<Question> {
  checkRequest(project, request);
  const { words, reason } = request;
  const needsTask = project.workflow === "stages" && words.some((word) => word !== "waiver" && !isRefusalId(word));
  if (needsTask) await importStages(project, "committed");
  const task = needsTask ? await taskFor(project, request.task, session) : undefined;
  const stages = words.flatMap((word) => stagesNamed(word === "release" ? "10" : word) ?? []);

  const items: Item[] = [];
  if (task && words.includes("scope")) items.push(...await scopeItems(project, task));
  if (task) items.push(...await stageItems(project, task, stages, request));
  if (words.includes("plan")) items.push(...planItems(project));
  if (words.includes("review") || words.includes("release")) {
    const subject = {
      content: await presentContent(project, task),
      rewritten: items.flatMap(({ path }) => path ?? []),
    };
    if (words.includes("review")) items.push(await reviewItem(project, subject));
    if (words.includes("release")) items.push(await releaseItem(project, subject));
  }
  if (reason !== undefined) items.push(await waiverItem(project, reason));
  for (const id of new Set(words.filter(isRefusalId))) items.push(await refusalItem(project, id));
  return {
    task,
    items,
    digest: await sha256(JSON.stringify([task?.id, items.map(({ name, bound }) => [name, bound])])),
  };
}

/** Records a person's yes to the question with this digest, unless the request now means anything else. */
export function recordAnswer(
  project: Project,
  request: Request,
  digest: string,
  route: "terminal" | "dialog",
): Promise<Question> {
  return withLock(project, async () => {
    const question = await prepareQuestion(project, request).catch((error: unknown) => {
      if (error instanceof Fault && error.exit !== 3) return undefined;
      throw error;
    });
    if (question?.digest !== digest) throw new Fault("approval_outdated", say.changedMeanwhile, say.askAgain, 2);
    const reference = `${route}:${new Date().toISOString()}`;
    for (const { name, summary, record } of question.items) {
      await record(reference);
      appendLog(project, { type: "approval", code: name, detail: `${route}: ${summary.en}`, task: question.task?.id });
    }
    return question;
  });
}

/** What was approved, and what comes next. */
export async function outcome(project: Project, { task, items }: Question): Promise<Text[]> {
  const names = items.map(({ name }) => name);
  const done = names.length > 0 ? say.approved(names) : say.nothingToApprove;
  if (names.includes("waiver")) return [done, say.commitWaiver(WAIVERS_PATH)];
  if (names.some(isRefusalId)) return [done, say.runItAgain];
  if (!task || names.includes("release")) return [done, say.seeStatus];
  try {
    return [done, await stageAdvice(project, task)];
  } catch (error) {
    // A broken later document must not make a recorded approval look as if it had failed.
    if (error instanceof Fault) return [done, error.text];
    throw error;
  }
}
