import { Fault } from "../core/fault.ts";
import * as say from "./messages.ts";
import { parseSettings, type Settings } from "./settings.ts";
import type { WiringJob } from "./setup.ts";

export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function isEmpty(text: string): boolean {
  return text === "" || text === "\uFEFF";
}

/** Adds lines at the end, after a blank one. `removeSpan` is the exact inverse. */
export function appendLines(text: string, lines: readonly string[]): string {
  const eol = lineEnding(text);
  const block = lines.join(eol);
  if (isEmpty(text)) return text + block + eol;
  return text.endsWith("\n") ? text + eol + block + eol : text + eol + eol + block;
}

/** Removes whole lines, given without their last line ending, and the blank line before them. */
export function removeSpan(text: string, start: number, end: number): string {
  const head = text.slice(0, start);
  const tail = text.slice(end);
  if (isEmpty(head)) return head + tail.replace(/^(?:\r?\n){1,2}/, "");
  // The line before keeps its own ending, unless it is now the last in a file that ends without one.
  const surplus = tail === "" ? /(?:\r?\n){1,2}$/ : /(?<=\n)\r?\n$/;
  return head.replace(surplus, "") + tail.replace(/^\r?\n/, "");
}

/** Removes what `appendLines` added, wherever it now stands. */
export function withoutLines(text: string, lines: readonly string[]): string {
  const block = lines.join(lineEnding(text));
  const start = text.indexOf(block);
  return start < 0 ? text : removeSpan(text, start, start + block.length);
}

/** JSON's escapes are all valid in a basic string of TOML. */
export function tomlString(text: string): string {
  return JSON.stringify(text);
}

/** The text with `addition` after a match of `pattern`: one candidate for each match. */
export function insertedAfter(text: string, pattern: RegExp, addition: string): string[] {
  return [...text.matchAll(pattern)].map(({ index, 0: match }) =>
    text.slice(0, index + match.length) + addition + text.slice(index + match.length)
  );
}

/**
 * The first candidate that parses to what was meant. smol-toml keeps no positions and drops comments, so edits are made
 * on the text and the parser is their judge.
 */
export function soundEdit(
  path: string,
  candidates: readonly string[],
  isMeant: (settings: Settings) => boolean,
): string {
  const sound = candidates.find((text) => {
    try {
      return isMeant(parseSettings(path, text));
    } catch {
      return false;
    }
  });
  if (sound === undefined) throw new Fault("settings_uneditable", say.uneditable(path), say.editByHand);
  return sound;
}

/** Keeps `uninstall` from deleting a TOML file that `init` did not create, whichever project is the last to leave it. */
const WAS_EMPTY = "# This file was empty before gatepost init.\n";

/** Edits a TOML file, which goes when nothing but what we wrote was in it. */
export function editToml(job: WiringJob, path: string, change: (text: string) => string, mode?: number): void {
  const { install, project: { machine } } = job;
  job.edit(path, (text) => {
    const after = change(install && text === "" && machine.disk.kind(path) !== "missing" ? WAS_EMPTY : text);
    return after === text || install ? after : after === "" ? undefined : after.replace(WAS_EMPTY, "");
  }, mode);
}
