import { type Node, parse as parseJson, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { causeOf, Fault } from "../core/fault.ts";
import { entriesOf, isRecord, itemsOf, valueAt } from "../core/json.ts";
import type { Machine } from "../core/machine.ts";
import * as say from "./messages.ts";

export type Settings = Record<string, unknown>;

/** One hook in a settings file, ours or not. */
export interface Entry {
  readonly event: string;
  /** Its place among the event's groups and in its group, by which a host may remember an approval. */
  readonly position: readonly [group: number, handler: number];
  /** The keys of its group, such as `matcher`, and its own. */
  readonly fields: Settings;
}

/** An edit parses its file some thirty times. */
const MAX_CHARACTERS = 2_000_000;

function unparsable(path: string, line: number, cause: string): Fault {
  return new Fault("settings_unparsable", say.unparsable(path, line, cause), say.mendSettings(path));
}

/** What a parser makes of a file. Its failures, such as running out of stack, are `Fault`s that name the file. */
function parsed<T>(path: string, text: string, parse: (source: string) => T): T {
  if (text.length > MAX_CHARACTERS) throw new Fault("settings_unparsable", say.settingsTooLarge(path, MAX_CHARACTERS));
  try {
    // A space for a BOM keeps every offset.
    return parse(text.replace(/^\uFEFF/, " "));
  } catch (error) {
    throw unparsable(path, error instanceof TomlError ? error.line : 1, causeOf(error));
  }
}

/** The syntax tree of JSON that may have comments; nothing when it has no value. A `Fault` names a mistake's line. */
export function jsonTree(path: string, text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parsed(path, text, (source) => parseTree(source, errors, { allowEmptyContent: true }));
  const [error] = errors;
  if (error) throw unparsable(path, text.slice(0, error.offset).split("\n").length, printParseErrorCode(error.error));
  if (tree && tree.type !== "object") {
    throw new Fault("settings_unparsable", say.misshapen(path, "{…}"), say.mendSettings(path));
  }
  return tree;
}

/** TOML or JSON, by the file's name. A `Fault` names the line of a mistake. */
export function parseSettings(path: string, text: string): Settings {
  if (path.endsWith(".toml")) return parsed(path, text, parseToml);
  return jsonTree(path, text) ? parsed(path, text, parseJson) : {};
}

/** A missing file has no settings. */
export function readSettings({ disk }: Machine, path: string): Settings {
  return parseSettings(path, disk.exactText(path) ?? "");
}

/** Hooks are one flat list, or a list for each event, of groups or of bare handlers. */
export function hookEntries({ hooks }: Settings): Entry[] {
  const flat = itemsOf(hooks).filter(isRecord)
    .map((fields): Entry => ({ event: String(fields.event), position: [0, 0], fields }));
  const grouped = entriesOf(hooks).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group, groupIndex) => {
      const shared = entriesOf(group).filter(([key]) => key !== "hooks");
      return itemsOf(valueAt(group, "hooks") ?? [{}]).map((handler, index): Entry => ({
        event,
        position: [groupIndex, index],
        fields: Object.fromEntries([...shared, ...entriesOf(handler)]),
      }));
    })
  );
  return [...flat, ...grouped];
}

/** Whether `init` wrote this command, wherever the executable was then and whatever its name. */
export function isWiredCommand(command: unknown): command is string {
  return typeof command === "string" && / hook --host \w+ --opt-in$/.test(command);
}

/** The hooks that `init` wrote. */
export function wiredEntries(settings: Settings): Entry[] {
  return hookEntries(settings).filter(({ fields }) => isWiredCommand(fields.command));
}

/** The entries of a registry of plugins, at any depth, whose key or `id` is a wanted name. */
export function pluginsIn(registry: unknown, wanted: (name: string) => boolean): [name: string, entry: unknown][] {
  const id = valueAt(registry, "id");
  if (typeof id === "string" && wanted(id)) return [[id, registry]];
  return [
    ...itemsOf(registry).flatMap((item) => pluginsIn(item, wanted)),
    ...entriesOf(registry).flatMap(([key, part]): [string, unknown][] =>
      wanted(key) ? [[key, part]] : pluginsIn(part, wanted)
    ),
  ];
}
