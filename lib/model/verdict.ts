import { type Action, ACTIONS } from "./effect.ts";
import type { Fault } from "./fault.ts";
import { seeDoctor } from "./messages/state.ts";
import type { Problem } from "./problem.ts";

/** What to tell the agent: the cause, and one next step whose commands run as printed. */
export interface Advice extends Problem {
  /** The next step is a person's, so nothing should keep the agent trying. */
  readonly needsPerson?: boolean;
}

export interface Refusal extends Advice {
  readonly kind: "refuse";
  /** Stable, and listed in the reference. */
  readonly code: string;
  readonly missing: readonly string[];
  readonly allowed: readonly Action[];
  /** A person may let this very call through, once. */
  readonly approvable?: boolean;
}

/** A refusal that leaves the actions up to and including `upTo` open. */
export function refuse(code: string, advice: Advice, upTo: Action, missing: readonly string[] = []): Refusal {
  return { kind: "refuse", code, ...advice, missing, allowed: ACTIONS.slice(0, ACTIONS.indexOf(upTo) + 1) };
}

/** A broken file or unreadable state closes every gate, and says why. */
export function faultRefusal({ code, text, fix }: Fault): Refusal {
  return refuse(code, { message: text, fix: fix ?? seeDoctor, needsPerson: true }, "spec_write");
}

/** What the hook has to say, before an adapter gives it the form that its host obeys. */
export type Reply =
  /** `context` is for the model, `notice` for the person. */
  | { readonly kind: "pass"; readonly context?: string; readonly notice?: string }
  | { readonly kind: "refuse"; readonly reason: string }
  /** Opens the host's own dialog. */
  | { readonly kind: "ask"; readonly summary: string }
  /** Keeps a stopping agent at work. */
  | { readonly kind: "hold"; readonly reason: string };
