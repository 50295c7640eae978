import type { EventOf } from "../core/event.ts";
import { merged, type Reply, SILENCE, tell } from "../core/reply.ts";
import { closing } from "../policy/briefing.ts";
import type { Project } from "../project/project.ts";
import * as say from "./messages.ts";
import { commitsUnseen } from "./unseen.ts";

type SessionEvent = EventOf<"session-start" | "prompt" | "stop">;

async function proposalsBrief({ machine, root, language }: Project, { kind }: SessionEvent): Promise<Reply> {
  if (kind !== "session-start") return SILENCE;
  const { headline, context } = (await import("../plans/openlogos/reminder.ts")).sessionReminder(
    machine.disk,
    root,
  );
  return { kind: "pass", context: context[language], notice: headline[language] };
}

async function gatesBrief(project: Project, event: SessionEvent): Promise<Reply> {
  const { opening, reminder } = await import("../plans/flowguard/briefing.ts");
  switch (event.kind) {
    case "session-start":
      return tell(
        project,
        "model",
        project.workflow === "checks" ? [say.checksRule] : await opening(project, event.session),
      );
    case "prompt":
      return project.workflow === "checks" || event.notification
        ? SILENCE
        : tell(project, "model", [await reminder(project, event.session)]);
    case "stop":
      return tell(project, "person", await closing(project, event.session));
  }
}

/** What the model is told as a session or a turn starts, and the person as it stops. */
export async function briefSession(project: Project, event: SessionEvent): Promise<Reply> {
  const { broken } = project;
  if (broken) {
    return event.kind === "stop" ? SILENCE : tell(project, "both", [broken.text, ...broken.fix ? [broken.fix] : []]);
  }
  if (project.workflow === "proposals") return await proposalsBrief(project, event);
  // What is found at a stop could not be told to the model, so it waits for the next prompt.
  return merged(event.kind === "stop" ? SILENCE : await commitsUnseen(project), await gatesBrief(project, event));
}
