import type { EventRules } from "../core/deadline.ts";
import { causeOf, Fault } from "../core/fault.ts";
import type { Reply } from "../core/reply.ts";
import { verbatim } from "../core/text.ts";
import { appendLog } from "../project/log.ts";
import type { Project } from "../project/project.ts";
import * as say from "./messages.ts";

export function faultOf(error: unknown): Fault {
  return error instanceof Fault ? error : new Fault("internal_error", verbatim(causeOf(error)));
}

export function deadlineFault({ name, deadlineMs }: EventRules): Fault {
  return new Fault("deadline", say.timedOut(name, deadlineMs / 1000));
}

/** A failure of ours is shown and logged, and locks the host out only where the rules of its event say so. */
export function failureReply(project: Project | undefined, rules: EventRules | undefined, error: unknown): Reply {
  const fault = faultOf(error);
  if (project) appendLog(project, { type: "error", code: fault.code, detail: fault.text.en });
  const warning = say.unchecked(fault.text)[project?.language ?? "en"];
  return rules?.onFailure === "deny" ? { kind: "refuse", reason: warning } : { kind: "pass", notice: warning };
}
