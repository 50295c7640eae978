import * as say from "../model/messages/commands.ts";
import { joinText } from "../model/text.ts";
import type { Refusal } from "../model/verdict.ts";
import { approveOperation } from "../state/operation.ts";
import { isGranted, recordRefusal, refusalId, spendGrant } from "../state/refusals.ts";
import { subjectOf } from "../workflows/subject.ts";
import type { Objection } from "./decide.ts";

/** Whether a person has allowed the call with this digest. `spend` uses the permission up. */
export async function isGrantedOnce({ project, effects }: Objection, digest: string, spend: boolean): Promise<boolean> {
  if (!await isGranted(project, digest)) return false;
  if (!spend) return true;
  if (!await spendGrant(project, digest)) return false;
  if (effects.some((effect) => effect.kind === "git" && effect.role === "history")) approveOperation(project);
  return true;
}

/** Keeps the refusal for a person to approve, with all that the call does, and says so in its fix. */
export async function offerApproval({ project, effects, refusal }: Objection, digest: string): Promise<Refusal> {
  const subject = [...new Set(effects.map((effect) => subjectOf(project, effect)))].join(", ");
  await recordRefusal(project, { digest, code: refusal.code, subject });
  return { ...refusal, fix: joinText([refusal.fix, say.approveOnce(refusalId(digest))], "\n  ") };
}
