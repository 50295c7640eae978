import type { Action } from "./effect.ts";
import type { Text } from "./text.ts";

export interface Refusal {
  readonly kind: "refuse";
  /** Stable, and listed in the reference. */
  readonly code: string;
  readonly message: Text;
  /** One next step, whose commands run as printed. */
  readonly fix: Text;
  readonly missing: readonly string[];
  readonly allowed: readonly Action[];
}

export type Verdict = { readonly kind: "pass" } | Refusal;

export const PASS: Verdict = { kind: "pass" };

/** What the hook has to say, before an adapter gives it the form that its host obeys. */
export type Reply =
  /** `context` is for the model, `notice` for the person. */
  | { readonly kind: "pass"; readonly context?: string; readonly notice?: string }
  | { readonly kind: "refuse"; readonly reason: string }
  /** Opens the host's own dialog. */
  | { readonly kind: "ask"; readonly summary: string }
  /** Keeps a stopping agent at work. */
  | { readonly kind: "hold"; readonly reason: string };
