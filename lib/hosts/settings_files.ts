import type { Machine, Platform } from "../core/machine.ts";
import { realPath } from "../core/paths.ts";
import type { HostName } from "./adapter.ts";

export interface SettingsFile {
  readonly host: HostName;
  readonly path: string;
  /** `settings` may hold hooks and switches; `trust` lists folders, `plugins` what is installed, `env` variables. */
  readonly holds: "settings" | "trust" | "plugins" | "env";
}

/** Where each host keeps the user's own files. */
export function hostHomes(machine: Machine): Record<HostName, string> {
  const { env, home, cwd } = machine;
  const real = (path: string): string => realPath(machine, cwd, path);
  return {
    claude: real(env("CLAUDE_CONFIG_DIR") ?? `${home}/.claude`),
    codex: real(env("CODEX_HOME") ?? `${home}/.codex`),
    kimi: real(env("KIMI_CODE_HOME") ?? `${home}/.kimi-code`),
    gemini: real(`${env("GEMINI_CLI_HOME") ?? home}/.gemini`),
  };
}

/** The file that `init` puts each host's entries in. */
export function wiredFiles(homes: Record<HostName, string>, root: string): Record<HostName, string> {
  return {
    // The only project file that Claude Code loads when it is started in a subdirectory.
    claude: `${root}/.claude/settings.local.json`,
    codex: `${root}/.codex/hooks.json`,
    // Kimi has no project hooks.
    kimi: `${homes.kimi}/config.toml`,
    gemini: `${root}/.gemini/settings.json`,
  };
}

/** Codex's `config.toml` of the user and of the project. */
export function codexConfigs(homes: Record<HostName, string>, root: string): { user: string; project: string } {
  return { user: `${homes.codex}/config.toml`, project: `${root}/.codex/config.toml` };
}

const ADMINISTRATORS: Readonly<Record<Platform, Record<"claude" | "gemini", string>>> = {
  linux: { claude: "/etc/claude-code", gemini: "/etc/gemini-cli" },
  darwin: { claude: "/Library/Application Support/ClaudeCode", gemini: "/Library/Application Support/GeminiCli" },
  windows: { claude: "C:/Program Files/ClaudeCode", gemini: "C:/ProgramData/gemini-cli" },
};

/** Every file that decides whether a host calls us. Among one host's `settings`, a later file overrides an earlier. */
export function settingsFiles(machine: Machine, homes: Record<HostName, string>, root: string): SettingsFile[] {
  const named = (variable: string, usual: string): string => {
    const path = machine.env(variable);
    return path === undefined ? usual : realPath(machine, machine.cwd, path);
  };
  const wired = wiredFiles(homes, root);
  const codex = codexConfigs(homes, root);
  const system = ADMINISTRATORS[machine.platform];
  const launched = named("CLAUDE_PROJECT_DIR", root);
  const rows: readonly (readonly [HostName, SettingsFile["holds"], ...string[]])[] = [
    ["claude", "settings", `${homes.claude}/settings.json`, `${root}/.claude/settings.json`, wired.claude],
    ["claude", "settings", `${launched}/.claude/settings.json`, `${launched}/.claude/settings.local.json`],
    ["claude", "settings", `${system.claude}/managed-settings.json`],
    ["claude", "plugins", `${homes.claude}/plugins/installed_plugins.json`],
    ["codex", "settings", codex.user, `${homes.codex}/hooks.json`, codex.project, wired.codex],
    ["kimi", "settings", wired.kimi],
    ["kimi", "plugins", `${homes.kimi}/plugins/installed.json`],
    ["gemini", "settings", `${homes.gemini}/settings.json`, wired.gemini],
    ["gemini", "settings", named("GEMINI_CLI_SYSTEM_SETTINGS_PATH", `${system.gemini}/settings.json`)],
    ["gemini", "trust", named("GEMINI_CLI_TRUSTED_FOLDERS_PATH", `${homes.gemini}/trustedFolders.json`)],
    ["gemini", "plugins", `${homes.gemini}/extensions/extension-enablement.json`],
    ["gemini", "env", `${homes.gemini}/.env`, `${root}/.gemini/.env`],
  ];
  const files = rows.flatMap(([host, holds, ...paths]) => paths.map((path) => ({ host, holds, path })));
  return [...new Map(files.map((file) => [file.path, file])).values()];
}
