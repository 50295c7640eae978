import type { Action } from "../core/effect.ts";
import type { Language } from "../core/text.ts";
import type { Approvers } from "./approvers_config.ts";
import type { Check } from "./checks_config.ts";

export const CONFIG_FILE = "gatepost.yaml";

export const WORKFLOWS = ["stages", "proposals", "checks"] as const;
export type Workflow = typeof WORKFLOWS[number];

/** `gatepost.yaml`, validated, with the defaults filled in. */
export interface Config {
  readonly workflow: Workflow | undefined;
  readonly language: Language | undefined;
  readonly checks: Readonly<Record<string, Check>>;
  /** The globs, compiled to the sources of regular expressions that also match all below a folder. */
  readonly paths: Readonly<Record<"spec" | "test" | "free", readonly string[]>>;
  readonly commands: Readonly<Record<"read" | "test" | "release" | "allow", readonly string[]>>;
  readonly tools: Readonly<Record<string, Action>>;
  readonly requirePlan: boolean;
  readonly approvers: Approvers;
  /** As written, for the supervisor to validate. Nothing when it is off. */
  readonly supervisor: unknown;
}

export const DEFAULT_CONFIG: Config = {
  workflow: undefined,
  language: undefined,
  checks: {},
  paths: { spec: [], test: [], free: [] },
  commands: { read: [], test: [], release: [], allow: [] },
  tools: {},
  requirePlan: false,
  approvers: [],
  supervisor: undefined,
};

/** A file with no `workflow` takes it from the tool that the project used before. */
export function workflowOf(config: Config, isLogos: boolean): Workflow {
  return config.workflow ?? (isLogos ? "proposals" : "stages");
}
