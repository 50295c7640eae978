import type { Machine } from "../core/machine.ts";
import { scriptLine } from "../core/words.ts";
import { claudeSetup } from "./claude/setup.ts";
import { codexSetup } from "./codex/setup.ts";
import { geminiSetup } from "./gemini/setup.ts";
import { kimiSetup } from "./kimi/setup.ts";
import type { HostName } from "./registry.ts";
import type { Setup, Shell, WiredEvent } from "./setup.ts";

/** The half of the registry that a hook call does not load. */
export const SETUPS: Readonly<Record<HostName, Setup>> = {
  claude: claudeSetup,
  codex: codexSetup,
  kimi: kimiSetup,
  gemini: geminiSetup,
};

export function wiredEvents(host: HostName, supervisor: boolean): WiredEvent[] {
  return SETUPS[host].events.filter((row) => supervisor || !row.supervisor);
}

export function hookShell({ platform }: Pick<Machine, "platform">, host: HostName): Shell {
  return platform === "windows" ? SETUPS[host].windowsShell : "posix";
}

function quoteFor(shell: Shell, words: readonly string[]): string {
  const plain = (word: string): boolean => /^[\w:/\\.-]+$/.test(word);
  switch (shell) {
    case "posix":
      return scriptLine(words);
    case "powershell":
      // A quoted program is only a string without `&`, and typographic quotes end a string too.
      return `& ${
        words.map((word) => plain(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`).join(" ")
      }`;
    case "cmd":
      return words.map((word) => word.replaceAll("/", "\\")).map((word) => plain(word) ? word : `"${word}"`).join(" ");
  }
}

/** The command that `init` wires, quoted for the shell that the host runs it in. It holds no version. */
export function hookCommand(machine: Pick<Machine, "platform" | "command">, host: HostName): string {
  return quoteFor(hookShell(machine, host), [...machine.command, "hook", "--host", host, "--opt-in"]);
}
