import type { Function as FunctionNode } from "unbash";
import type { GatepostEffect } from "../core/effect.ts";
import { isKnown, NUMBER, TEXT } from "./value.ts";

export interface Variable {
  /** An array's elements; a scalar has one, and an unset variable none. */
  readonly values: readonly string[];
  readonly exported?: boolean;
  /** It has an attribute, such as `readonly`, under which it may not get the value that it is assigned. */
  readonly fixed?: boolean;
}

/** One way that the shell may stand at some point of a command. Branches make several. */
export interface State {
  /** As `$PWD` shows it, so with symlinks; a hole when it cannot be told. */
  readonly cwd: string;
  /** Beside real variables: `@` for the arguments, and names with a space for the shell's own settings. */
  readonly variables: ReadonlyMap<string, Variable>;
  readonly functions: ReadonlyMap<string, { readonly node: FunctionNode; readonly exported?: boolean }>;
  /** Whether the last command succeeded, where that is certain. */
  readonly succeeded?: boolean;
  /** Commands are being skipped up to the end of a loop's body, a function or the shell. */
  readonly jump?: "loop" | "return" | "exit";
}

export const DIRECTORY_STACK = "pushd stack";
/** Directories that `mkdir` has certainly made. */
export const MADE_DIRECTORIES = "made directories";
export const EXIT_TRAPS = "exit traps";
export const LOCALS = "local names";
/** Set once an option has changed how globs match, how `cd` resolves, or where a pipeline's end runs. */
export const ODD_OPTIONS = "odd options";

/** Set in `sh`, which may leave braces as they are. */
export const MAYBE_DASH = "maybe dash";

/** Set where a searched script goes on after a `cd` that failed. Scripts are written to stop there. */
export const STRAYED = "failed cd";

/** Holds the `gatepost check` that has succeeded on the way here. */
export const PASSED_CHECK = "passed check";

const MAX_STATES = 16;

export function startState(cwd: string): State {
  return { cwd, variables: new Map(), functions: new Map() };
}

export function valuesOf(state: State, name: string): readonly string[] {
  return state.variables.get(name)?.values ?? [];
}

export function passedCheck(state: State): GatepostEffect | undefined {
  const [check = TEXT] = valuesOf(state, PASSED_CHECK);
  return isKnown(check) ? JSON.parse(check) : undefined;
}

export function assign(state: State, name: string, values: readonly string[], marks?: Partial<Variable>): State {
  const old = state.variables.get(name);
  const variable = { ...old, values: old?.fixed && old.values !== values ? [TEXT] : values, ...marks };
  return { ...state, variables: new Map(state.variables).set(name, variable) };
}

/** Gives `names` the values that they had in `before`. */
export function restore(state: State, before: State, names: readonly string[]): State {
  if (names.length === 0) return state;
  const variables = new Map(state.variables);
  for (const name of names) {
    const old = before.variables.get(name);
    if (old) variables.set(name, old);
    else variables.delete(name);
  }
  return { ...state, variables };
}

function sameVariable(a: Variable | undefined, b: Variable | undefined): boolean {
  return a === b || a !== undefined && b !== undefined && a.exported === b.exported && a.fixed === b.fixed &&
      a.values.length === b.values.length && a.values.every((value, i) => value === b.values[i]);
}

export function sameState(a: State, b: State): boolean {
  if (a.cwd !== b.cwd || a.jump !== b.jump || a.functions !== b.functions) return false;
  return a.variables === b.variables || a.variables.size === b.variables.size &&
      [...a.variables].every(([name, variable]) => sameVariable(variable, b.variables.get(name)));
}

/** A state that covers both: whatever differs becomes a hole. */
function join(a: State, b: State): State {
  const variables = new Map(a.variables);
  for (const name of new Set([...a.variables.keys(), ...b.variables.keys()])) {
    const [x, y] = [a.variables.get(name), b.variables.get(name)];
    if (sameVariable(x, y)) continue;
    const all = [...x?.values ?? [], ...y?.values ?? []];
    const hole = all.every((value) => /^[\d\uFDD2]*$/.test(value)) ? NUMBER : TEXT;
    const values = name === EXIT_TRAPS || name === LOCALS ? [...new Set(all)] : all.length > 2 ? [hole, hole] : [hole];
    variables.set(name, { values, exported: x?.exported || y?.exported, fixed: x?.fixed || y?.fixed });
  }
  return { ...a, cwd: a.cwd === b.cwd ? a.cwd : TEXT, variables, succeeded: undefined };
}

/** Drops repeated states, and joins them when there are more than `most`. */
export function merge(states: readonly State[], most = MAX_STATES): readonly State[] {
  if (states.length < 2) return states;
  const fold = (from: readonly State[], alike: typeof sameState, combine: typeof join): State[] => {
    const kept: State[] = [];
    for (const state of from) {
      const at = kept.findIndex((other) => alike(other, state));
      const twin = kept[at];
      if (twin) kept[at] = combine(twin, state);
      else kept.push(state);
    }
    return kept;
  };
  const distinct = fold(states, sameState, (a, b) => a.succeeded === b.succeeded ? a : { ...a, succeeded: undefined });
  if (distinct.length <= most) return distinct;
  return fold(distinct, (a, b) => a.jump === b.jump && a.functions === b.functions, join);
}

/** What a child shell starts with. A variable that was not exported here may have been exported before. */
export function childState(parent: State, zero: string, args: readonly string[]): State {
  const variables = new Map<string, Variable>();
  for (const [name, { values, exported }] of parent.variables) {
    const passed = name === ODD_OPTIONS || name === MAYBE_DASH
      ? exported
      : /^\w+$/.test(name) && !["IFS", "PWD"].includes(name);
    if (passed) variables.set(name, exported ? { values, exported } : { values: [TEXT] });
  }
  variables.set("0", { values: [zero] }).set("@", { values: args });
  return { cwd: parent.cwd, variables, functions: new Map([...parent.functions].filter(([, f]) => f.exported)) };
}
