import type { Finding } from "../core/fault.ts";
import type { Machine } from "../core/machine.ts";
import type { Text } from "../core/text.ts";
import { scriptLine } from "../core/words.ts";
import type { Project } from "../project/project.ts";
import type { Host, Site } from "./host.ts";
import type { Entry, Settings } from "./settings.ts";

export interface WiredEvent {
  /** The host's own name for it. */
  readonly event: string;
  readonly seconds: number;
  readonly matcher?: string;
  /** Wired only while the supervisor is on. */
  readonly supervisor?: true;
}

export type Shell = "posix" | "powershell" | "cmd";

/** A key that turns off all of a host's hooks when it has the value `off`. */
export interface Switch {
  readonly key: readonly string[];
  readonly off: boolean;
}

/** The text of each object or list that was empty before we wrote in it, under "" for the file, "hooks" or an event. */
export type Blanks = Readonly<Record<string, string>>;

/** One host's part in `init` or `uninstall`. Its edits are planned here and made later. */
export interface WiringJob {
  readonly project: Project;
  readonly site: Site;
  readonly second: number;
  readonly install: boolean;
  /** The host's wired file. */
  readonly path: string;
  /** What a hook runs, quoted for the host's shell. */
  readonly command: string;
  /** What to wire; none on removal. */
  readonly events: readonly WiredEvent[];
  /** Kept from `init` for `uninstall`. */
  blanks: Blanks;
  /** `change` is given "" for a missing file, and gives nothing to delete it. A `Fault` leaves that file alone. */
  edit(path: string, change: (text: string) => string | undefined, mode?: number): void;
  note(text: Text): void;
  /** The other guarded projects that use this host. */
  otherProjects(): Promise<string[]>;
}

/** What `doctor` has found of a host that is wired, or has our plugin. */
export interface Examination {
  readonly project: Project;
  readonly site: Site;
  readonly through: "settings" | "plugin";
  readonly hasCalled: boolean;
  /** The entries that `init` wrote. */
  readonly entries: readonly Entry[];
  /** One of the host's `files`; empty when it is missing or cannot be parsed. */
  read(path: string): Settings;
}

/** What the generator of `plugin/` offers a host. */
export interface PluginKit {
  readonly about: { readonly name: string; readonly version: string; readonly description: string };
  /** The command for one event, with `--host` unless `named` is false. */
  command(row: WiredEvent, named?: boolean): string;
  /** A `hooks.json`, by default for all of the host's events, since a plugin also serves supervised projects. */
  hooks(events?: readonly WiredEvent[], handler?: (row: WiredEvent) => object): object;
}

/** What `init`, `uninstall`, `doctor` and the guard on settings files need to know of a host. */
export interface Setup {
  /** The names of its program on PATH, if that is not the host's name. */
  readonly programs?: readonly string[];
  /** What runs a hook's command on Windows. */
  readonly windowsShell: Shell;
  /** What one second is in an entry's `timeout`, if not 1. */
  readonly second?: 1000;
  /** The event before a tool call comes first. */
  readonly events: readonly [WiredEvent, ...WiredEvent[]];
  /** By default, groups of commands under each event of a JSON file. */
  wire?(job: WiringJob): void | Promise<void>;
  /** Our entries in a wired file that is no settings file, or whose keys are not `command`, `matcher` and `timeout`. */
  entries?(text: string): Entry[];
  readonly switches?: readonly Switch[];
  /** Why the host would drop a settings file, or every hook in it, although we can parse it. */
  flaw?(path: string, text: string, settings: Settings): Text | undefined;
  /** What bears on the guard besides our entries and the switches. `steering` sifts a table of variables. */
  guarded?(settings: Settings, steering: (variables: unknown) => unknown[]): unknown[];
  /** What else keeps the host from calling us, such as a missing trust. */
  diagnose?(examination: Examination): Finding[] | Promise<Finding[]>;
  /** Its manifests, by their paths in `plugin/`. Each folder there that is not hidden also gets the skill. */
  plugin?(kit: PluginKit): Record<string, object>;
}

// A hook that times out lets the tool run, so these outlast our own deadlines.
export const BEFORE = { seconds: 120, matcher: "*" } as const;
export const AFTER = { seconds: 60, matcher: "*" } as const;

export function usualEvents(...events: readonly string[]): WiredEvent[] {
  return events.map((event) => ({ event, seconds: 30 }));
}

export function supervisorEvents(...events: readonly string[]): WiredEvent[] {
  return usualEvents(...events).map((row) => ({ ...row, supervisor: true }));
}

/** Under their common names. */
export const SESSION_EVENTS = [
  ...usualEvents("SessionStart", "UserPromptSubmit", "Stop"),
  ...supervisorEvents("SubagentStart", "SubagentStop", "PreCompact"),
];

export function hookShell({ platform }: Pick<Machine, "platform">, host: Setup): Shell {
  return platform === "windows" ? host.windowsShell : "posix";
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
export function hookCommand(machine: Pick<Machine, "platform" | "command">, host: Host & Setup): string {
  return quoteFor(hookShell(machine, host), [...machine.command, "hook", "--host", host.name, "--opt-in"]);
}
