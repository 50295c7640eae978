import { Fault } from "../core/fault.ts";
import * as say from "./messages.ts";
import { parseSettings, type Settings } from "./settings.ts";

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
