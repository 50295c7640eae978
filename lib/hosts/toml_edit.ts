import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/setup.ts";
import { lineEnding } from "./json_edit.ts";
import { parseSettings, type Settings } from "./settings.ts";

/** JSON's escapes are all valid in a basic string of TOML. */
export function tomlString(text: string): string {
  return JSON.stringify(text);
}

/** Adds lines at the end, after a blank one. `removeSpan` is the exact inverse. */
export function appendLines(text: string, lines: readonly string[]): string {
  const eol = lineEnding(text);
  const block = lines.join(eol);
  if (text === "") return block + eol;
  return text.endsWith("\n") ? text + eol + block + eol : text + eol + eol + block;
}

/** Removes whole lines, given without their last line ending, and the blank line before them. */
export function removeSpan(text: string, start: number, end: number): string {
  const head = text.slice(0, start);
  const breaks = /(?:\r?\n){1,2}$/.exec(head.slice(-4))?.[0];
  return breaks ? head.slice(0, -breaks.length) + text.slice(end) : head + text.slice(end).replace(/^\r?\n/, "");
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
