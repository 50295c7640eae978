import { entriesOf, itemsOf, sortedJson, valueAt } from "../../core/json.ts";
import { parseSettings, type Settings } from "../settings.ts";
import { appendLines, insertedAfter, lineEnding, removeSpan, soundEdit, tomlString } from "../text_edit.ts";

const TABLE = "sandbox_workspace_write";
const KEY = "writable_roots";
const MARK = " # added by gatepost init";

/** The `work` folder of any project's state: a project that has moved leaves its old one in the list. */
const WORK_FOLDER = /\/[0-9a-f]{16}\/work$/;

export function writableRoots(settings: Settings): string[] | undefined {
  const roots = valueAt(settings, TABLE, KEY);
  return roots === undefined ? undefined : itemsOf(roots).map(String);
}

/** Everything but the roots, in a form that does not tell an empty table from none. */
function otherSettings({ [TABLE]: table, ...rest }: Settings): string {
  return sortedJson([rest, entriesOf(table).filter(([key]) => key !== KEY)]);
}

function withRoots(path: string, candidates: string[], from: Settings, roots: readonly string[] | undefined): string {
  const others = otherSettings(from);
  return soundEdit(
    path,
    candidates,
    (to) => sortedJson([writableRoots(to)]) === sortedJson([roots]) && otherSettings(to) === others,
  );
}

function withoutLine(text: string, pattern: RegExp): string {
  const found = pattern.exec(text);
  return found ? removeSpan(text, found.index, found.index + found[0].length) : text;
}

/** Takes our folder out, and with it a list that we made, unless someone has added to that. */
export function closeWorkFolder(path: string, text: string, inherited: readonly string[]): string {
  const settings = parseSettings(path, text);
  const roots = writableRoots(settings) ?? [];
  const ours = roots.filter((root) => WORK_FOLDER.test(root));
  if (ours.length === 0) return text;
  const theirs = roots.filter((root) => !ours.includes(root));
  const line = `(?:${TABLE}\\.)?${KEY} = .*${MARK}$`;
  if (new RegExp(line, "m").test(text) && theirs.every((root) => inherited.includes(root))) {
    const patterns = [`(?<=^\uFEFF?)\\[${TABLE}\\]${MARK}\\r?\\n${line}`, `(?<=^\uFEFF?)${line}`];
    return withRoots(path, patterns.map((pattern) => withoutLine(text, new RegExp(pattern, "m"))), settings, undefined);
  }
  const spellings = [
    (root: string): string => `${tomlString(root)}, `,
    (root: string): string => `${tomlString(root)},`,
    (root: string): string => `'${root}',`,
    tomlString,
  ];
  const candidates = spellings.map((spell) => ours.reduce((rest, root) => rest.replace(spell(root), ""), text));
  return withRoots(path, candidates, settings, theirs);
}

/**
 * Lets commands in Codex's sandbox write `folder`. A project's list replaces the user's, so a list that we have to make
 * starts with the `inherited` entries.
 */
export function openWorkFolder(path: string, before: string, folder: string, inherited: readonly string[]): string {
  const present = writableRoots(parseSettings(path, before)) ?? [];
  const needed = [folder, ...before.includes(MARK) ? inherited : []];
  if (needed.every((root) => present.includes(root))) return before;

  const text = closeWorkFolder(path, before, inherited);
  const settings = parseSettings(path, text);
  const own = writableRoots(settings);
  if (own) {
    const added = needed.filter((root) => !own.includes(root));
    const items = added.map((root) => `${tomlString(root)}, `).join("");
    const list = new RegExp(`${KEY}["']?[ \\t]*=[ \\t]*\\[`, "g");
    return withRoots(path, insertedAfter(text, list, items), settings, [...added, ...own]);
  }
  const roots = [...new Set([folder, ...inherited])];
  const line = `${KEY} = [${roots.map(tomlString).join(", ")}]${MARK}`;
  const eol = lineEnding(text);
  const candidates = [
    appendLines(text, [`[${TABLE}]${MARK}`, line]),
    ...insertedAfter(text, new RegExp(`^\uFEFF?[ \\t]*\\[[ \\t]*"?${TABLE}"?[ \\t]*\\].*`, "gm"), eol + line),
    ...insertedAfter(text, /^\uFEFF?/g, `${TABLE}.${line}${eol}${eol}`),
  ];
  return withRoots(path, candidates, settings, roots);
}
