import type { Owner } from "../checks/evidence.ts";
import { presentContent } from "../checks/record.ts";
import { sha256 } from "../core/digest.ts";
import { Fault } from "../core/fault.ts";
import type { Text } from "../core/text.ts";
import { appendLog } from "../project/log.ts";
import type { Project } from "../project/project.ts";
import { withLock } from "../project/state.ts";
import { releaseItem, reviewItem } from "./acceptance.ts";
import { isRefusalId, refusalItem } from "./grants.ts";
import type { Item } from "./item.ts";
import * as say from "./messages.ts";
import type { Request } from "./request.ts";
import { waiverItem, WAIVERS_PATH } from "./waiver.ts";

const MAX_REASON_LENGTH = 300;

/** What a plan source puts to a person. */
export interface PlanApprovals {
  /** The words that name its parts, as a usage error lists them. */
  readonly choices: readonly string[];
  /** Where its documents are, which a review of the code leaves out. */
  readonly folders: readonly string[];
  /** Whether a word names stages, which may be skipped or inherited. */
  namesStages?(word: string): boolean;
  prepare(project: Project, request: Request, session: string | undefined): Promise<Pick<Question, "owner" | "items">>;
  /** What comes next once they are approved. */
  advice?(project: Project, owner: Owner): Promise<Text>;
}

/** What there is to approve in a project, besides refusals. */
export interface Agenda {
  readonly project: Project;
  readonly subjects: readonly string[];
  readonly plans: PlanApprovals | undefined;
}

/** Everything that one answer decides. With no items, all of it is approved already. */
export interface Question {
  readonly owner?: Owner;
  readonly items: readonly Item[];
  readonly digest: string;
}

/** Throws a usage `Fault` for a request that could never be approved. */
export function checkRequest(
  { project: { workflow }, subjects, plans }: Agenda,
  { words, skip, inherit, reason }: Request,
): void {
  const choices = [...plans?.choices ?? [], ...subjects];
  const stray = words.find((word) => !isRefusalId(word) && !choices.includes(word) && !plans?.namesStages?.(word));
  if (stray !== undefined || words.length === 0) {
    throw new Fault("usage", say.notApprovable(stray, workflow), say.chooseFrom(choices));
  }
  const hasStages = words.some((word) => plans?.namesStages?.(word));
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
export async function prepareQuestion(agenda: Agenda, request: Request, session?: string): Promise<Question> {
  checkRequest(agenda, request);
  const { project, plans } = agenda;
  const { words, reason } = request;
  const planned = words.some((word) => word !== "waiver" && !isRefusalId(word))
    ? await plans?.prepare(project, request, session)
    : undefined;
  const { owner } = planned ?? {};
  const items = [...planned?.items ?? []];
  if (words.includes("review") || words.includes("release")) {
    const subject = {
      content: await presentContent(project, owner),
      folders: plans?.folders ?? [],
      rewritten: items.flatMap(({ path }) => path ?? []),
    };
    if (words.includes("review")) items.push(await reviewItem(project, subject));
    if (words.includes("release")) items.push(await releaseItem(project, subject));
  }
  if (reason !== undefined) items.push(await waiverItem(project, reason));
  for (const id of new Set(words.filter(isRefusalId))) items.push(await refusalItem(project, id));
  return {
    owner,
    items,
    digest: await sha256(JSON.stringify([owner?.id, items.map(({ name, bound }) => [name, bound])])),
  };
}

/** Records a person's yes to the question with this digest, unless the request now means anything else. */
export function recordAnswer(
  agenda: Agenda,
  request: Request,
  digest: string,
  route: "terminal" | "dialog",
): Promise<Question> {
  const { project } = agenda;
  return withLock(project, async () => {
    const question = await prepareQuestion(agenda, request).catch((error: unknown) => {
      if (error instanceof Fault && error.exit !== 3) return undefined;
      throw error;
    });
    if (question?.digest !== digest) throw new Fault("approval_outdated", say.changedMeanwhile, say.askAgain, 2);
    const reference = `${route}:${new Date().toISOString()}`;
    for (const { name, summary, record } of question.items) {
      await record(reference);
      appendLog(project, { type: "approval", code: name, detail: `${route}: ${summary.en}`, task: question.owner?.id });
    }
    return question;
  });
}

/** What was approved, and what comes next. */
export async function outcome({ project, plans }: Agenda, { owner, items }: Question): Promise<Text[]> {
  const names = items.map(({ name }) => name);
  const done = names.length > 0 ? say.approved(names) : say.nothingToApprove;
  if (names.includes("waiver")) return [done, say.commitWaiver(WAIVERS_PATH)];
  if (names.some(isRefusalId)) return [done, say.runItAgain];
  if (!owner || !plans?.advice || names.includes("release")) return [done, say.seeStatus];
  try {
    return [done, await plans.advice(project, owner)];
  } catch (error) {
    // A broken later document must not make a recorded approval look as if it had failed.
    if (error instanceof Fault) return [done, error.text];
    throw error;
  }
}
