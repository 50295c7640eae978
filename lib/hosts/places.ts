import type { HostPlaces } from "../core/places.ts";
import type { Machine } from "../core/machine.ts";
import { pathWithin } from "../core/paths.ts";
import { HOST_NAMES, type HostName } from "./adapter.ts";
import { hostHomes, settingsFiles } from "./settings_files.ts";

/** Plan and memory folders, from the host's home. */
const SCRATCH: Readonly<Record<HostName, RegExp>> = {
  claude: /^(?:plans|agent-memory|projects\/[^/]+\/memory)(?:\/|$)/,
  codex: /^memories(?:\/|$)/,
  kimi: /^(?:sessions\/(?:[^/]+\/){1,2}agents\/[^/]+\/)?plans(?:\/|$)/,
  gemini: /^tmp\/[^/]+\/(?:memory|(?:[^/]+\/)?plans)(?:\/|$)/,
};

/** Where each host installs our plugin, from its home. */
const PLUGIN: Readonly<Record<HostName, readonly string[]>> = {
  claude: ["plugins/cache/gatepost", "plugins/marketplaces/gatepost"],
  codex: ["plugins/cache/gatepost"],
  kimi: ["plugins/managed/gatepost"],
  gemini: ["extensions/gatepost"],
};

export function pluginFolders(homes: Record<HostName, string>, host: HostName): string[] {
  return PLUGIN[host].map((folder) => `${homes[host]}/${folder}`);
}

export function hostPlaces(machine: Machine, root: string): HostPlaces {
  // The gate resolves the guarded paths itself, so only a likely plan or memory file is worth a look at the disk.
  const asNamed: Machine = { ...machine, disk: { ...machine.disk, kind: () => "missing" } };
  const homes = hostHomes(asNamed);
  return {
    isScratch: (path) =>
      /\/(?:plans|[\w-]*memor(?:y|ies))(?:\/|$)/.test(path) &&
      HOST_NAMES.some((host) => SCRATCH[host].test(pathWithin(machine.platform, hostHomes(machine)[host], path) ?? "")),
    settings: settingsFiles(asNamed, homes, root).map((file) => ({
      path: file.path,
      weakens: async (before, after) => (await import("./weakens.ts")).weakens(file, before, after),
    })),
    sealed: HOST_NAMES.flatMap((host) => pluginFolders(homes, host)),
  };
}
