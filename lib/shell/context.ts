import type { Config } from "../project/config.ts";
import type { Machine } from "../core/machine.ts";

export interface ShellContext {
  readonly machine: Machine;
  readonly cwd: string;
  readonly root: string;
  readonly dialect: "bash" | "powershell";
  readonly commands: Config["commands"];
  /** May start Git, so it is asked only for a verb that is not built in. */
  gitAlias(cwd: string, name: string): string | undefined;
  /** The paths of an `apply_patch` text, as written. */
  patchPaths(patch: string): { path: string; removes: boolean }[] | undefined;
  /** A `performance.now()` value; past it, the rest of the command is unknown. */
  readonly deadline: number;
}
