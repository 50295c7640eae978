import type { Objection } from "../gate/decide.ts";
import type { EventOf } from "../model/event.ts";
import { tooSlow } from "../model/messages/hook.ts";
import { setAside } from "../model/messages/state.ts";
import type { Project } from "../model/project.ts";
import { refusalText } from "../model/refusal_text.ts";
import { joinText } from "../model/text.ts";
import { type Refusal, refuse, type Reply } from "../model/verdict.ts";
import { recentError, STATE_RECOVERY } from "../state/last_error.ts";
import { appendLog } from "../state/log.ts";
import { subjectOf } from "../workflows/subject.ts";
import { callDigest } from "./call.ts";
import { LATE, within } from "../model/deadline.ts";
import type { Scene } from "./scene.ts";

const OFFER_MS = 2000;

/** A refusal stands even when the offer to approve it cannot be stored. */
async function withOffer(objection: Objection, { cwd, tool }: EventOf<"pre-tool">): Promise<Refusal> {
  const { offerApproval } = await import("../gate/grants.ts");
  const offered = await within(
    OFFER_MS,
    offerApproval(objection, await callDigest(cwd, tool)).catch(() => objection.refusal),
  );
  return offered === LATE ? objection.refusal : offered;
}

/** A gate that closed because its state was lost says so. */
function withRecovery(project: Project, refusal: Refusal): Refusal {
  const last = recentError(project, Date.now());
  if (last?.tool_name !== STATE_RECOVERY) return refusal;
  return { ...refusal, message: joinText([refusal.message, setAside(last.tool_input_preview)], " ") };
}

export async function refusalReply(
  { host }: Scene<Project | undefined>,
  event: EventOf<"pre-tool">,
  objection: Objection,
): Promise<Reply> {
  const { project, effects } = objection;
  const refusal = objection.refusal.approvable ? await withOffer(objection, event) : objection.refusal;
  const detail = [...new Set(effects.slice(0, 20).map((effect) => subjectOf(project, effect)))].join(", ");
  appendLog(project, { type: "refusal", code: refusal.code, detail, host, session: event.session });
  return { kind: "refuse", reason: refusalText(withRecovery(project, refusal), project.language) };
}

export function slowReply(project: Project | undefined, seconds: number): Reply {
  const refusal = refuse("governance_git_state_unavailable", tooSlow(seconds), "code_write", ["git_state"]);
  if (project) appendLog(project, { type: "refusal", code: refusal.code, detail: refusal.message.en });
  return { kind: "refuse", reason: refusalText(refusal, project?.language ?? "en") };
}
