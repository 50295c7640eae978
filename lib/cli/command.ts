import type { Workflow } from "../model/config.ts";
import type { Machine } from "../model/machine.ts";
import type { Project } from "../model/project.ts";
import type { Language, Text } from "../model/text.ts";

export type Colour = "green" | "red" | "yellow" | "dim" | "bold";

/** One run of a command: its arguments, its project and its output. */
export interface Invocation {
  readonly machine: Machine;
  readonly language: Language;
  readonly args: readonly string[];
  /** Options are named as typed, without the dashes: `flag("dry-run")`. */
  flag(name: string): boolean;
  value(name: string): string | undefined;
  /** Every value of an option that was repeated or given as a list with commas. */
  values(name: string): string[];
  /** The project around the current directory. A `Fault` if there is none, it is broken, or has another workflow. */
  project(workflow?: Workflow): Project;
  /** A line on stdout; on stderr under `--json`, so that stdout stays one JSON value. */
  say(text: Text | string): void;
  /** Prints `data` under `--json`, and otherwise `lines`. */
  report(data: unknown, lines: readonly (Text | string)[]): void;
  /** Coloured on a terminal without `NO_COLOR`. */
  paint(colour: Colour, text: string): string;
}

export interface Command {
  /** The arguments after the name, in cac's notation: `<action> [...stages]`. */
  readonly args: string;
  readonly summary: Text;
  /** In cac's notation, such as `--task <id>`. `--json` comes with `reports`. */
  readonly options: Readonly<Record<string, Text>>;
  readonly reports: boolean;
  readonly examples: readonly string[];
  /** Gives the exit code. A thrown `Fault` is printed with its fix and sets the exit code itself. */
  run(invocation: Invocation): Promise<number>;
}
