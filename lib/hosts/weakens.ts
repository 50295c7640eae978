import { entriesOf, itemsOf, sortedJson, valueAt } from "../core/json.ts";
import type { HostName } from "./adapter.ts";
import { flawOf } from "./flaws.ts";
import { hookEntries, parseSettings, pluginsIn, type Settings } from "./settings.ts";
import type { SettingsFile } from "./settings_files.ts";
import { DISABLED_LIST, SWITCHES } from "./switches.ts";
import { isWiredCommand } from "./wiring.ts";

/** Variables that move our state or a host's settings, change what a hook's shell starts, or switch hooks off. */
const STEERING = new RegExp(
  "^(?:(?:GATEPOST|DENO|GIT_CONFIG|LD|DYLD)(?:_.*)?|GIT_(?:DIR|WORK_TREE|INDEX_FILE)|HOME|USERPROFILE|LOCALAPPDATA|" +
    "XDG_STATE_HOME|PATH|SHELL|BASH_ENV|ENV|TMPDIR|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(?:SIMPLE|SAFE_MODE|SHELL.*)|" +
    "CODEX_HOME|KIMI_CODE_HOME|GEMINI_CLI_(?:HOME|TRUST.*|SYSTEM.*))$",
  "i",
);

function steering(variables: unknown): unknown[] {
  return entriesOf(variables).filter(([name]) => STEERING.test(name));
}

function namesUs(value: unknown): boolean {
  return isWiredCommand(value) ||
    (typeof value === "string" && /(?:^|[/\\\s"'])gatepost(?:@|$|\S{0,20}\s+hook\b)/i.test(value));
}

function pluginParts(registry: unknown): unknown[] {
  return pluginsIn(registry, namesUs);
}

function keys(settings: unknown, ...paths: readonly (readonly string[])[]): unknown[] {
  return paths.map((path) => [path, valueAt(settings, ...path)]).filter(([, value]) => value !== undefined);
}

function codexLayer(layer: unknown): unknown[] {
  return [
    ...keys(layer, ["sandbox_workspace_write", "writable_roots"], ["project_root_markers"], ["features", "plugins"]),
    ...keys(layer, ...SWITCHES.codex.map(({ key }) => key)),
    ...steering(valueAt(layer, "shell_environment_policy", "set")),
  ];
}

/** Besides our entries and the switches. */
const GUARDED: Readonly<Record<HostName, (settings: Settings) => unknown[]>> = {
  claude: (settings) => [...steering(settings.env), ...pluginParts(settings.enabledPlugins)],
  codex: (settings) => [
    ...codexLayer(settings),
    ...entriesOf(settings.profiles).flatMap(([name, layer]) => codexLayer(layer).map((part) => [name, part])),
    ...entriesOf(valueAt(settings, "hooks", "state")),
    ...entriesOf(settings.projects).flatMap(([path]) => keys(settings, ["projects", path, "trust_level"])),
    ...pluginParts([settings.plugins, settings.marketplaces]),
  ],
  kimi: () => [],
  gemini: (settings) => [
    ...keys(settings, ["security", "folderTrust"], ["admin", "extensions"]),
    ...itemsOf(valueAt(settings, ...DISABLED_LIST)).filter(namesUs),
    ...itemsOf(valueAt(settings, "extensions", "disabled")).filter(namesUs).map((name) => ({ extension: name })),
  ],
};

function guardedSettings(host: HostName, settings: Settings): unknown[] {
  const ours = hookEntries(settings).filter(({ fields }) => namesUs(fields.command));
  return [
    // Codex forgets the approval of a hook that has moved.
    ...ours.map(({ position, ...entry }) => host === "codex" ? { ...entry, position } : entry),
    ...keys(settings, ...SWITCHES[host].map(({ key }) => key)),
    ...GUARDED[host](settings),
  ];
}

/** What of a file bears on the guard, in no particular order, and whether its host would load it. */
function bearing(file: SettingsFile, text: string): { parts: string; loads: boolean } {
  const summary = (parts: unknown[], loads = true): { parts: string; loads: boolean } => ({
    parts: parts.map(sortedJson).sort().join("\n"),
    loads: loads || parts.length === 0,
  });
  if (file.holds === "env") {
    return summary(
      text.split(/[\r\n]/).filter((line) => STEERING.test(/^\s*(?:export\s+)?(\w*)/.exec(line)?.[1] ?? "")),
    );
  }
  const settings = parseSettings(file.path, text);
  switch (file.holds) {
    case "trust":
      return summary(entriesOf(settings));
    case "plugins":
      return summary(pluginParts(settings));
    case "settings":
      return summary(guardedSettings(file.host, settings), !flawOf(file, text, settings));
  }
}

/** Whether an edit touches our entries or an off switch, or makes the host drop the file that holds them. */
export function weakens(file: SettingsFile, before: string, after: string): boolean {
  const read = (text: string): ReturnType<typeof bearing> | undefined => {
    try {
      return bearing(file, text);
    } catch {
      return undefined;
    }
  };
  const [was, is] = [read(before), read(after)];
  // A host's parser may accept what ours does not, so text that we cannot read may hold anything.
  if (!is) return before !== after;
  if (!was) return is.parts !== "" || /gatepost|--opt-in/i.test(before);
  return was.parts !== is.parts || (was.loads && !is.loads);
}
