import { basename, dirname } from "pathe";
import type { Event } from "../core/event.ts";
import { itemsOf, jsonValue, valueAt } from "../core/json.ts";
import type { Excerpt, UsageSample } from "./usage.ts";

const CHUNK_BYTES = 4 * 2 ** 20;
const NEWLINE = 10;

/**
 * Gives `take` each whole line after byte `offset` that holds `hint`, parsed. A line still being written is left for
 * the next look; one longer than a chunk is tool output or an image, and is passed over. Transcripts are the hosts'
 * internal files, so one that is missing only has nothing to tell.
 */
function excerpt<T>(path: string | undefined, offset: number, hint: RegExp, take: (row: unknown) => T[]): Excerpt<T> {
  const items: T[] = [];
  const size = sizeOf(path);
  if (path === undefined || size <= offset) return { items, offset };
  const file = Deno.openSync(path);
  try {
    const buffer = new Uint8Array(Math.min(CHUNK_BYTES, size - offset));
    for (let more = true; more && offset < size;) {
      file.seekSync(offset, Deno.SeekMode.Start);
      const chunk = buffer.subarray(0, file.readSync(buffer) ?? 0);
      const whole = chunk.lastIndexOf(NEWLINE) + 1;
      for (const line of new TextDecoder().decode(chunk.subarray(0, whole)).split("\n")) {
        if (hint.test(line)) items.push(...take(jsonValue(line)));
      }
      more = whole > 0 || chunk.length === CHUNK_BYTES;
      if (more) offset += whole || CHUNK_BYTES;
    }
  } finally {
    file.close();
  }
  return { items, offset };
}

function sizeOf(path: string | undefined): number {
  try {
    const { isFile, size } = Deno.statSync(path ?? "");
    return isFile ? size : 0;
  } catch {
    return 0;
  }
}

function isRollout(path: string | undefined): boolean {
  return basename(path ?? "").startsWith("rollout-");
}

/** Codex names a subagent's own transcript in its events. Claude Code names the parent's until the subagent stops. */
function agentTranscript(event: Event): string | undefined {
  const { transcript, agent } = event;
  if (event.kind === "subagent-stop" && event.agentTranscript) return event.agentTranscript;
  if (!transcript || !agent?.id || !/^[\w-]+$/.test(agent.id)) return undefined;
  if (basename(transcript).includes(agent.id) && isRollout(transcript)) return transcript;
  return `${dirname(transcript)}/${basename(transcript, ".jsonl")}/subagents/agent-${agent.id}.jsonl`;
}

/** A Codex subagent's transcript can open with a copy of its parent's, whose usage is not the subagent's. */
export function usageStart(event: Event): number {
  const path = agentTranscript(event);
  return isRollout(path) ? sizeOf(path) : 0;
}

function textAt(row: unknown, ...keys: readonly string[]): string | undefined {
  const value = valueAt(row, ...keys);
  return typeof value === "string" ? value : undefined;
}

function counter(usage: unknown): (name: string) => number {
  return (name) => Math.max(0, Number(valueAt(usage, name)) || 0);
}

/** One row for each block of a reply, all with that reply's id and its usage so far. */
function claudeUsage(row: unknown): UsageSample[] {
  const usage = valueAt(row, "message", "usage");
  const model = textAt(row, "message", "model");
  // The host's own error messages are rows of a model named <synthetic>.
  if (valueAt(row, "type") !== "assistant" || !usage || model === "<synthetic>") return [];
  const count = counter(usage);
  const tokens = {
    input: count("input_tokens"),
    output: count("output_tokens"),
    cache_read: count("cache_read_input_tokens"),
    cache_write: count("cache_creation_input_tokens"),
  };
  return [{ key: textAt(row, "message", "id") ?? crypto.randomUUID(), model, tokens }];
}

/** A count is repeated with the same running total, and its input includes what came from the cache. */
function codexUsage(row: unknown, model: string | undefined): UsageSample[] {
  const info = valueAt(row, "payload", "info");
  if (valueAt(row, "payload", "type") !== "token_count" || !info) return [];
  const count = counter(valueAt(info, "last_token_usage"));
  const [cache_read, cache_write] = [count("cached_input_tokens"), count("cache_write_input_tokens")];
  const input = Math.max(0, count("input_tokens") - cache_read - cache_write);
  const key = String(valueAt(info, "total_token_usage", "total_tokens"));
  return [{ key, model, tokens: { input, output: count("output_tokens"), cache_read, cache_write } }];
}

/** The model requests of the event's subagent. */
export function usageSince(event: Event, offset: number): Excerpt<UsageSample> {
  let model: string | undefined;
  return excerpt(agentTranscript(event), offset, /"(?:usage|token_count|turn_context)"/, (row) => {
    if (valueAt(row, "type") === "turn_context") model = textAt(row, "payload", "model");
    return [...claudeUsage(row), ...codexUsage(row, model)];
  });
}

/** The model's own words, without prompts, tool results or what hooks told it. */
export function saidSince({ transcript }: Event, offset: number, since: number): Excerpt<string> {
  return excerpt(transcript, offset, /"assistant"/, (row) => {
    const message = valueAt(row, "message") ?? valueAt(row, "payload");
    if (valueAt(message, "role") !== "assistant" || Date.parse(textAt(row, "timestamp") ?? "") < since) return [];
    const content = valueAt(message, "content");
    return typeof content === "string" ? [content] : itemsOf(content).flatMap((part) => textAt(part, "text") ?? []);
  });
}
