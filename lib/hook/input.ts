import { jsonObject } from "../core/json.ts";

export const MAX_MEBIBYTES = 64;
/** Parsing cannot be interrupted, and tens of millions of tiny values outlast the deadline within the size limit. */
export const MAX_VALUES = 1_000_000;
const HEAD_BYTES = 64 * 1024;

export interface Input {
  /** Nothing when stdin is not a JSON object. */
  readonly payload: Record<string, unknown> | undefined;
  /** The payload was over a limit, and holds only the names and paths found at its two ends. */
  readonly oversize: boolean;
}

/** Inside a JSON string every quote is escaped, so a file's content cannot pose as one of these keys. */
function outline(ends: string): Record<string, unknown> | undefined {
  const members = (keys: string): string =>
    (ends.match(new RegExp(`"(?:${keys})"\\s*:\\s*"(?:[^"\\\\]|\\\\.){0,4096}"`, "g")) ?? []).reverse().join();
  const event = members("hook_event_name|tool_name|session_id|cwd") || '"hook_event_name":"PreToolUse"';
  return jsonObject(`{${event},"tool_input":{${members("file_path|path|notebook_path")}}}`);
}

function hasTooManyValues(json: string): boolean {
  if (json.length <= MAX_VALUES) return false;
  let [values, quoted] = [0, false];
  for (let at = 0; at < json.length && values <= MAX_VALUES; at++) {
    const char = json[at];
    if (char === '"') quoted = !quoted;
    else if (char === "\\") at++;
    else if (!quoted && (char === "," || char === "[" || char === "{")) values++;
  }
  return values > MAX_VALUES;
}

/** Reads all of stdin, so that the host's write never fails, but keeps no more than the limit. */
export function readInput(): Input {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(HEAD_BYTES);
  let text = "";
  let tail = "";
  let size = 0;
  for (let count = Deno.stdin.readSync(buffer); count !== null; count = Deno.stdin.readSync(buffer)) {
    const piece = decoder.decode(buffer.subarray(0, count), { stream: true });
    size += count;
    if (size <= MAX_MEBIBYTES * 2 ** 20) text += piece;
    tail = tail.slice(-HEAD_BYTES) + piece;
    // A caller may keep stdin open once it has sent a whole event.
    const payload = size <= 2 ** 20 && piece.trimEnd().endsWith("}") ? jsonObject(text) : undefined;
    if (payload) return { payload, oversize: false };
  }
  const oversize = size > MAX_MEBIBYTES * 2 ** 20 || hasTooManyValues(text);
  return { payload: oversize ? outline(`${text.slice(0, HEAD_BYTES)}\n${tail}`) : jsonObject(text), oversize };
}
