import type { Action } from "./effect.ts";
import type { CheckKind } from "./evidence.ts";
import type { SupervisorConfig } from "./supervisor_config.ts";
import type { Language } from "./text.ts";

export const CONFIG_FILE = "gatepost.yaml";

export const WORKFLOWS = ["stages", "proposals", "checks"] as const;
export type Workflow = typeof WORKFLOWS[number];

export type Check =
  /** `passed` is a pattern whose first group counts the passed tests; `timeout` is in seconds. */
  | { readonly run: string; readonly passed?: string; readonly timeout?: number }
  | { readonly skip: string };

/** `gatepost.yaml`, validated, with the defaults filled in. */
export interface Config {
  readonly workflow: Workflow | undefined;
  readonly language: Language | undefined;
  readonly checks: Readonly<Partial<Record<CheckKind, Check>>>;
  /** The globs, compiled to the sources of regular expressions that also match all below a folder. */
  readonly paths: Readonly<Record<"spec" | "test" | "free", readonly string[]>>;
  readonly commands: Readonly<Record<"read" | "test" | "release" | "allow", readonly string[]>>;
  readonly tools: Readonly<Record<string, Action>>;
  readonly requirePlan: boolean;
  /** Nothing when the supervisor is off. */
  readonly supervisor: SupervisorConfig | undefined;
}

export const DEFAULT_CONFIG: Config = {
  workflow: undefined,
  language: undefined,
  checks: {},
  paths: { spec: [], test: [], free: [] },
  commands: { read: [], test: [], release: [], allow: [] },
  tools: {},
  requirePlan: false,
  supervisor: undefined,
};
