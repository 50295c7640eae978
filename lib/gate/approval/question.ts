import type { Workflow } from "../../model/config.ts";
import { sha256 } from "../../model/digest.ts";
import { Fault } from "../../model/fault.ts";
import * as say from "../../model/messages/approvals.ts";
import type { Project } from "../../model/project.ts";
import type { Task } from "../../model/task.ts";
import { withLock } from "../../state/lock.ts";
import { appendLog } from "../../state/log.ts";
import { isRefusalId } from "../../state/refusals.ts";
import { importStages } from "../board.ts";
import { presentContent } from "../evidence.ts";
import { stagesNamed } from "../stage_moves.ts";
import { taskFor } from "../tasks.ts";
import { releaseItem, reviewItem } from "./evidence_items.ts";
import type { Item } from "./item.ts";
import { planItems, refusalItem, scopeItems, waiverItem } from "./other_items.ts";
import type { Request } from "./request.ts";
import { stageItems } from "./stage_items.ts";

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
