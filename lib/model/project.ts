import type { Config, Workflow } from "./config.ts";
import type { Fault } from "./fault.ts";
import type { Machine } from "./machine.ts";
import type { Language } from "./text.ts";

export interface Project {
  readonly machine: Machine;
  /** Real and absolute. */
  readonly root: string;
  /** The root of the Git worktree that holds the project, if any. Usually `root` itself. */
  readonly worktree: string | undefined;
  readonly workflow: Workflow;
  readonly language: Language;
  /** The defaults, when there is no `gatepost.yaml` or it is broken. */
  readonly config: Config;
  /** Whether `gatepost.yaml` exists. */
  readonly configured: boolean;
  /** Why `gatepost.yaml` could not be used. While it is set, every gate is closed. */
  readonly broken: Fault | undefined;
  /** This project's folder of state, outside the repository. It may not exist yet. */
  readonly stateDir: string;
}
