import { DISK } from "../core/disk.ts";
import { Fault, type Finding, finding } from "../core/fault.ts";
import { itemsOf, valueAt } from "../core/json.ts";
import type { Project } from "../project/project.ts";
import type { HostName } from "./adapter.ts";
import { flawOf } from "./flaws.ts";
import { lastCalls } from "./heartbeat.ts";
import * as say from "./messages.ts";
import { pluginFolders } from "./places.ts";
import { type Entry, hookEntries, parseSettings, pluginsIn, type Settings, wiredEntries } from "./settings.ts";
import { hostHomes, type SettingsFile, settingsFiles, wiredFiles } from "./settings_files.ts";
import { DISABLED_LIST, SWITCHES } from "./switches.ts";
import { codexTrust, geminiTrust } from "./trust.ts";
import { isWiredCommand, type WiredEvent, wiredEvents, WIRING } from "./wiring.ts";

export interface Inspection {
  /** How the host reaches us, if it does. */
  readonly through: "settings" | "plugin" | undefined;
  readonly file: string;
  /** The different commands that are wired; one, unless someone has edited them. */
  readonly commands: readonly string[];
  /** Whether the file that `init` writes to could be read. */
  readonly readable: boolean;
  readonly findings: readonly Finding[];
}

interface Loaded extends SettingsFile {
  readonly text: string;
  readonly settings: Settings;
}

const REPLACED_TOOLS = /flowguard|openlogos/i;

function switchFindings(host: HostName, files: readonly Loaded[]): Finding[] {
  const switches = SWITCHES[host].flatMap(({ key, off }) => {
    const last = files.findLast(({ settings }) => valueAt(settings, ...key) !== undefined);
    return last && valueAt(last.settings, ...key) === off
      ? [say.switchedOff(last.path, `${key.join(".")} = ${off}`)]
      : [];
  });
  const lists = files.filter(({ settings }) => itemsOf(valueAt(settings, ...DISABLED_LIST)).some(isWiredCommand))
    .map(({ path }) => say.switchedOff(path, DISABLED_LIST.join(".")));
  return [...switches, ...lists].map((advice) => finding("switched_off", advice));
}

/** The plugins that a file turns on or off. */
function pluginFlags({ settings }: Loaded, name: RegExp): { name: string; enabled: boolean }[] {
  // Claude Code's list of what is installed says nothing of whether it runs.
  return pluginsIn([settings.enabledPlugins, settings.plugins], (key) => name.test(key))
    .filter(([, entry]) => !Array.isArray(entry))
    .map(([name, entry]) => ({ name, enabled: entry !== false && valueAt(entry, "enabled") !== false }));
}

/** What is amiss with our plugin in `folder`. Beside the entries of `init`, one that is turned off is as it should be. */
function pluginFindings(
  project: Project,
  host: HostName,
  files: readonly Loaded[],
  folder: string,
  wired: boolean,
): Finding[] {
  const off = files.flatMap((file) =>
    pluginFlags(file, /^gatepost(?:@|$)/).filter(({ enabled }) => !enabled).map(({ name }) =>
      finding("switched_off", say.switchedOff(file.path, name))
    )
  );
  if (off.length > 0) return wired ? [] : off;
  if (wired) return [finding("wired_twice", say.wiredTwice(host, WIRING[host].title, folder), "warning")];
  const unheard = host === "codex" && !lastCalls(project)[host];
  return unheard ? [finding("plugin_trust_unchecked", say.codexPluginUnheard, "warning")] : [];
}

function leftoverFindings(files: readonly Loaded[]): Finding[] {
  return files.flatMap((file) => {
    const hooks = hookEntries(file.settings).map(({ fields }) => String(fields.command))
      .filter((command) => REPLACED_TOOLS.test(command) && !isWiredCommand(command));
    const enabled = pluginFlags(file, REPLACED_TOOLS).filter(({ enabled }) => enabled).map(({ name }) => name);
    const names = [...new Set([...hooks, ...enabled])];
    return names.length > 0 ? [finding("leftover_hook", say.leftover(file.path, names))] : [];
  });
}

function eventFindings({ config }: Project, host: HostName, entries: readonly Entry[]): Finding[] {
  const isWired = ({ event, matcher, seconds }: WiredEvent): boolean =>
    entries.some(({ event: name, fields }) =>
      name === event && [matcher, undefined, ""].some((all) => all === fields.matcher) && fields.async !== true &&
      Number(fields.timeout) >= seconds * WIRING[host].second
    );
  const missing = wiredEvents(host, config.supervisor !== undefined).filter((row) => !isWired(row));
  if (missing.length === 0) return [];
  const code = missing.every((row) => row.supervisor) ? "supervisor_events_missing" : "events_missing";
  return [finding(code, say.eventsMissing(host, missing.map(({ event }) => event)))];
}

/** Reads one host's settings for whatever would keep it from calling us. It runs nothing. */
export async function inspectHost(project: Project, host: HostName): Promise<Inspection> {
  const { machine, root } = project;
  const homes = hostHomes(machine);
  const file = wiredFiles(homes, root)[host];
  const files: Loaded[] = [];
  const unreadable: Finding[] = [];
  for (const one of settingsFiles(machine, homes, root).filter((one) => one.host === host && one.holds !== "env")) {
    try {
      const text = DISK.exactText(one.path) ?? "";
      files.push({ ...one, text, settings: parseSettings(one.path, text) });
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      unreadable.push(finding("settings_unreadable", { message: error.text, fix: error.fix ?? say.makeReadable }));
    }
  }
  const read = (path: string): Settings => files.find((one) => one.path === path)?.settings ?? {};
  const wired = files.find(({ path }) => path === file);
  const entries = wiredEntries(read(file));
  const plugin = pluginFolders(homes, host).find((folder) => machine.disk.kind(folder) !== "missing");
  const through = entries.length > 0 ? "settings" : plugin ? "plugin" : undefined;

  const findings = [...through || !wired ? unreadable : [], ...leftoverFindings(files)];
  if (through) findings.push(...switchFindings(host, files));
  if (plugin) findings.push(...pluginFindings(project, host, files, plugin, through === "settings"));
  if (wired && through === "settings") {
    const flaw = flawOf(wired, wired.text, wired.settings);
    if (flaw) findings.push(finding("settings_dropped", say.dropped(WIRING[host].title, file, flaw)));
    findings.push(...eventFindings(project, host, entries));
    if (host === "codex") findings.push(...await codexTrust(project, entries, read));
    if (host === "gemini") findings.push(...geminiTrust(project, read));
  }
  const commands = [...new Set(entries.map(({ fields }) => String(fields.command)))];
  return { through, file, commands, readable: wired !== undefined, findings };
}
