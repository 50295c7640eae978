import * as z from "zod/mini";
import type { Specific } from "../core/event.ts";
import { itemsOf, valueAt } from "../core/json.ts";
import { field, type Payload } from "./fields.ts";
import type { Protocol } from "./protocols.ts";
import { textOf } from "./result.ts";

type SessionFields = Exclude<Specific, { readonly kind: "pre-tool" | "post-tool" | "permission" | "other" }>;
type Fields<Shape extends z.core.$ZodShape> = { [Name in keyof Shape]?: z.output<Shape[Name]> };

const TEXT = z.string();
const ANY = z.unknown();

/** The fields of `shape` and no others. */
function pick<Shape extends z.core.$ZodShape>(payload: Payload, shape: Shape): Fields<Shape> {
  const entries = Object.entries(shape).map((
    [name, schema],
  ) => [name, field(payload, name, (value) => z.safeParse(schema, value).success)]);
  return Object.fromEntries(entries);
}

/** Gemini CLI puts the context of SessionStart in front of a headless prompt. */
function withoutHookContext(prompt: string): string {
  const close = "</hook_context>";
  const end = prompt.startsWith("<hook_context>") ? prompt.indexOf(close) : -1;
  return end < 0 ? prompt : prompt.slice(end + close.length).trimStart();
}

function isNotification({ holdMark }: Protocol, prompt: string): boolean {
  return /^\s*<(?:task-notification|agent-message)[\s>]/.test(prompt) ||
    (holdMark !== undefined && prompt.startsWith(holdMark));
}

/** What is particular to an event that is about no tool. */
export function sessionFields(
  protocol: Protocol,
  payload: Payload,
  kind: SessionFields["kind"],
  inSubagent: boolean,
): SessionFields {
  switch (kind) {
    case "prompt": {
      const fields = pick(payload, { prompt: ANY, message: ANY, parts: ANY });
      const prompt = withoutHookContext(textOf(fields.prompt) || textOf(fields.message) || textOf(fields.parts));
      // Codex reports the task that a subagent is given as a prompt.
      return { kind, prompt, notification: inSubagent || isNotification(protocol, prompt) };
    }
    case "stop": {
      const flag = z.boolean();
      const fields = pick(payload, {
        stop_reason: TEXT,
        end_turn_reason: TEXT,
        user_requested: flag,
        stop_hook_active: flag,
        last_assistant_message: TEXT,
        background_tasks: ANY,
      });
      return {
        kind,
        reasons: [fields.stop_reason ?? [], fields.end_turn_reason ?? []].flat(),
        userRequested: fields.user_requested ?? false,
        held: fields.stop_hook_active ?? false,
        lastMessage: fields.last_assistant_message,
        backgroundWork: itemsOf(fields.background_tasks).some((task) => valueAt(task, "status") === "running"),
      };
    }
    case "session-start":
      return { kind, source: pick(payload, { source: TEXT }).source };
    case "session-end":
      return { kind, reason: pick(payload, { reason: TEXT }).reason };
    case "subagent-start": {
      const { prompt, model } = pick(payload, { prompt: TEXT, model: TEXT });
      return { kind, prompt, model };
    }
    case "subagent-stop": {
      const fields = pick(payload, { output: TEXT, success: z.boolean(), agent_transcript_path: TEXT });
      const { output, success, agent_transcript_path: agentTranscript } = fields;
      return { kind, output, success, agentTranscript };
    }
    case "pre-compact":
    case "setup":
      return { kind, trigger: pick(payload, { trigger: TEXT }).trigger };
  }
}
