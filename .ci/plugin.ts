// Writes dist/plugin from the events that `gatepost init` wires: deno run -A .ci/plugin.ts
import { dirname } from "pathe";
import { VERSION } from "../lib/core/version.ts";
import { pluginCommand } from "../lib/hosts/commands.ts";
import { type FullHost, fullHost, HOSTS } from "../lib/hosts/registry.ts";
import type { PluginKit, WiredEvent } from "../lib/hosts/setup.ts";

const ABOUT = {
  name: "gatepost",
  version: VERSION,
  description: "Gates code writes, commits and releases in projects that have a gatepost.yaml.",
};

const FULL_HOSTS = await Promise.all(HOSTS.map(fullHost));

function kitFor(host: FullHost): PluginKit {
  const commandOf: PluginKit["command"] = (row, named) => pluginCommand(host, row, named);
  const usual = (row: WiredEvent): object => ({ command: commandOf(row), timeout: row.seconds * (host.second ?? 1) });
  return {
    about: ABOUT,
    command: commandOf,
    hooks: (events = host.events, handler = usual) => ({
      hooks: Object.fromEntries(
        events.map((row) => [row.event, [{ matcher: row.matcher, hooks: [{ type: "command", ...handler(row) }] }]]),
      ),
    }),
  };
}

/** The text of every file of the plugins, by its path there. Hosts share no folder, since they read the same names. */
function pluginFiles(): Record<string, string> {
  const skill = Deno.readTextFileSync(new URL("plugin_skill.md", import.meta.url));
  const manifests = FULL_HOSTS.flatMap((host) => Object.entries(host.plugin?.(kitFor(host)) ?? {}));
  const folders = manifests.flatMap(([path]) => /^\w+/.exec(path) ?? []);
  return Object.fromEntries([
    ...manifests.map(([path, value]) => [path, `${JSON.stringify(value, null, 2)}\n`]),
    ...folders.map((folder) => [`${folder}/skills/${ABOUT.name}/SKILL.md`, skill]),
  ]);
}

export function writePlugins(folder: string): void {
  for (const [name, text] of Object.entries(pluginFiles())) {
    Deno.mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    Deno.writeTextFileSync(`${folder}/${name}`, text);
  }
}

if (import.meta.main) writePlugins(`${import.meta.dirname}/../dist/plugin`);
