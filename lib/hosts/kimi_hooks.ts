import { itemsOf, sortedJson, valueAt } from "../core/json.ts";
import { appendLines, removeSpan } from "./lines.ts";
import { parseSettings } from "./settings.ts";
import { insertedAfter, soundEdit, tomlString } from "./toml_edit.ts";
import { isWiredCommand } from "./wiring.ts";

/** Kimi drops every hook in the file over one key that it does not know. */
export interface KimiHook {
  readonly event: string;
  readonly command: string;
  readonly timeout: number;
}

/** A `[[hooks]]` header and the lines up to its last key. */
const TABLE = /(?<=^\uFEFF?)[ \t]*\[\[[ \t]*hooks[ \t]*\]\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[\w"'].*)*/gm;
const INLINE = /\{ event = "\w+", command = ".*? --opt-in", timeout = \d+ \},? ?/g;

function isOurs(hook: unknown): boolean {
  return isWiredCommand(valueAt(hook, "command"));
}

function withoutOurs(text: string): string {
  return [...text.matchAll(TABLE)].filter(([table]) => /^[ \t]*command\b.* --opt-in["']/m.test(table))
    .reduceRight((rest, { index, 0: table }) => removeSpan(rest, index, index + table.length), text)
    .replace(INLINE, (hook) => hook.includes(" hook --host ") ? "" : hook);
}

/** Makes our entries in Kimi's `config.toml` exactly `wanted`, and leaves every other byte alone. */
export function setKimiHooks(path: string, text: string, wanted: readonly KimiHook[]): string {
  const sorted = (hooks: readonly unknown[]): string => hooks.map(sortedJson).sort().join();
  const { hooks, ...rest } = parseSettings(path, text);
  if (sorted(itemsOf(hooks).filter(isOurs)) === sorted(wanted)) return text;

  const meant = sorted([...itemsOf(hooks).filter((hook) => !isOurs(hook)), ...wanted]);
  const bare = withoutOurs(text);
  const keys = wanted.map(({ event, command, timeout }) => [
    `event = ${tomlString(event)}`,
    `command = ${tomlString(command)}`,
    `timeout = ${timeout}`,
  ]);
  const candidates = [
    keys.reduce((grown, lines) => appendLines(grown, ["[[hooks]]", ...lines]), bare),
    // Tables cannot be added to a list that is written as `hooks = []`.
    ...insertedAfter(
      bare,
      /^\uFEFF?[ \t]*hooks[ \t]*=[ \t]*\[/gm,
      keys.map((pairs) => `{ ${pairs.join(", ")} }, `).join(""),
    ),
  ];
  return soundEdit(
    path,
    candidates,
    ({ hooks, ...others }) => sorted(itemsOf(hooks)) === meant && sortedJson(others) === sortedJson(rest),
  );
}
