import type { Event } from "../core/event.ts";
import { refusalText } from "../core/refusal.ts";
import type { Reply } from "../core/reply.ts";
import { joinText, type Language, type Text } from "../core/text.ts";
import type { HostName } from "../hosts/registry.ts";
import type { Project } from "../project/project.ts";
import { checkSection, limitsOf, settingsOf } from "./config.ts";
import { handle } from "./handlers.ts";
import { admit, type HookTypeName, typesOf } from "./hook_types.ts";
import * as say from "./messages.ts";
import type { Answer } from "./scene.ts";
import { noteSession } from "./sessions.ts";
import { isSessionId } from "./stores.ts";

function replyOf(answer: Answer, language: Language): Reply | undefined {
  const text = (lines: readonly Text[] = []): string => joinText(lines)[language];
  switch (answer.kind) {
    case "refuse":
      return { kind: "refuse", reason: refusalText(answer, language) };
    case "hold":
      return { kind: "hold", reason: text(answer.lines) };
    case "pass": {
      const [context, notice] = [text(answer.context) || undefined, text(answer.notice) || undefined];
      return context || notice ? { kind: "pass", context, notice } : undefined;
    }
  }
}

/** The supervisor's reply for one hook type of an event; nothing when it has nothing to say. */
export async function supervise(
  type: HookTypeName,
  event: Event,
  project: Project,
  host: HostName | undefined,
  now: number = Date.now(),
): Promise<Reply | undefined> {
  const { session } = event;
  if (!isSessionId(session)) {
    return type === "session-start" ? { kind: "pass", notice: say.unusableSession[project.language] } : undefined;
  }
  const answer = await handle(type, event, project, async () => ({
    project,
    session,
    now,
    startedAt: await noteSession(project, { session, host }, now),
    limits: limitsOf(settingsOf(project)),
    event,
    host,
  }));
  return answer && replyOf(answer, project.language);
}

export { admit, checkSection, typesOf };
