import { WAIVERS_PATH } from "../../documents/stages/location.ts";
import { Fault } from "../../model/fault.ts";
import * as say from "../../model/messages/approvals.ts";
import type { Project } from "../../model/project.ts";
import type { Text } from "../../model/text.ts";
import { isRefusalId } from "../../state/refusals.ts";
import { stageAdvice } from "../stage_advice.ts";
import type { Question } from "./question.ts";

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
