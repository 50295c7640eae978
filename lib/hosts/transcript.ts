import type { Event } from "../core/event.ts";
import { itemsOf, jsonValue, valueAt } from "../core/json.ts";
import { stringAt, type UsageSample } from "./host.ts";
import { HOSTS } from "./registry.ts";

/** What a transcript gained since the last look, and the byte at which the next one starts. */
export interface Excerpt<T> {
  readonly items: readonly T[];
  readonly offset: number;
}

const CHUNK_BYTES = 4 * 2 ** 20;
const NEWLINE = 10;

const FORMATS = HOSTS.flatMap(({ agents }) => agents?.transcripts ?? []);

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

function agentTranscript(event: Event): string | undefined {
  const { transcript, agent: { id } = {} } = event;
  if (event.kind === "subagent-stop" && event.agentTranscript) return event.agentTranscript;
  if (!transcript || !id || !/^[\w-]+$/.test(id)) return undefined;
  return FORMATS.map((format) => format.ofAgent(transcript, id)).findLast(Boolean);
}

/** Where the subagent's own usage starts in its transcript. */
export function usageStart(event: Event): number {
  const path = agentTranscript(event);
  return path && FORMATS.some((format) => format.inherits?.(path)) ? sizeOf(path) : 0;
}

/** The model requests of the event's subagent. */
export function usageSince(event: Event, offset: number): Excerpt<UsageSample> {
  const readers = FORMATS.map((format) => format.usage());
  const hint = new RegExp(FORMATS.map(({ hint }) => hint.source).join("|"));
  return excerpt(agentTranscript(event), offset, hint, (row) => readers.flatMap((read) => read(row)));
}

/** The model's own words, without prompts, tool results or what hooks told it. */
export function saidSince({ transcript }: Event, offset: number, since: number): Excerpt<string> {
  return excerpt(transcript, offset, /"assistant"/, (row) => {
    const message = valueAt(row, "message") ?? valueAt(row, "payload");
    if (valueAt(message, "role") !== "assistant" || Date.parse(stringAt(row, "timestamp") ?? "") < since) return [];
    const content = valueAt(message, "content");
    return typeof content === "string" ? [content] : itemsOf(content).flatMap((part) => stringAt(part, "text") ?? []);
  });
}
