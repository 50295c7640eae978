import type { HostName } from "./adapter.ts";

/** A key that turns off all of a host's hooks when it has the value `off`. */
export interface Switch {
  readonly key: readonly string[];
  readonly off: boolean;
}

export const SWITCHES: Readonly<Record<HostName, readonly Switch[]>> = {
  claude: [{ key: ["disableAllHooks"], off: true }, { key: ["allowManagedHooksOnly"], off: true }],
  codex: [{ key: ["features", "hooks"], off: false }, { key: ["features", "codex_hooks"], off: false }],
  kimi: [],
  gemini: [{ key: ["hooksConfig", "enabled"], off: false }],
};

/** Gemini CLI skips the hooks whose name or command is in this list. */
export const DISABLED_LIST = ["hooksConfig", "disabled"] as const;
