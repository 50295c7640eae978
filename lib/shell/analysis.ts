import type { ParsedScript } from "unbash";
import type { CommitEffect, Effect, GatepostEffect, ReleaseEffect, Selection, UnknownEffect } from "../core/effect.ts";
import type { Machine } from "../core/machine.ts";
import { portablePath } from "../core/paths.ts";
import type { Config } from "../project/config.ts";
import { Overlay } from "./overlay.ts";
import type { State } from "./state.ts";
import { FOUND, withoutHoles } from "./value.ts";

export const MAX_LENGTH = 1024 * 1024;
const MAX_DEPTH = 64;
const MAX_STEPS = 100_000;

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

/** Ends the analysis; what was found so far stands, and the rest is unknown. */
export class LimitReached extends Error {}

/** The entries at or below `roots` (as typed) that `selection` leaves in. */
export interface Found {
  readonly roots: readonly string[];
  readonly selection?: Selection;
  /** The search goes through symlinks. */
  readonly follows?: boolean;
  /** It yields only the files that differ from this revision, or from the index if that is "". */
  readonly differFrom?: string;
}

/** What surrounds a command. */
export interface Scope {
  readonly analysis: Analysis;
  readonly input: string;
  /** Collects what each command prints. */
  readonly printed: string[];
  /** Inside a wrapper, a function, a substitution or a nested shell. */
  readonly wrapped: boolean;
}

/** One command being expanded and run, which moves `state` along. */
export interface Frame extends Scope {
  state: State;
  /** Whether globs match only the files that are certainly there, and whether that made a difference. */
  readonly view?: { readonly certainOnly: boolean; differs: boolean };
}

/** The layers that call each other in a circle: scripts hold words and programs, which hold scripts. */
export interface Engine {
  /** Runs a script in the current shell. */
  source(script: string | ParsedScript, frame: Frame): readonly State[];
  /** Runs a script in a shell of its own, and returns what it prints. */
  subshell(script: string | ParsedScript, frame: Frame): string;
  /** Runs a program, and returns what it prints. */
  launch(argv: readonly string[], frame: Frame): string;
}

export function isGated(effect: Effect): effect is CommitEffect | ReleaseEffect | GatepostEffect {
  return effect.kind === "commit" || effect.kind === "release" || effect.kind === "gatepost";
}

/** All that is shared while one command text is analysed. */
export class Analysis {
  readonly effects: Effect[] = [];
  readonly files: Overlay;
  readonly found: Found[] = [];
  /** Git aliases that the command itself has set. */
  readonly aliases = new Map<string, string>();
  /** Directories that `mktemp` made. */
  readonly temporaries = new Set<string>();
  /** Archives whose members a closer look should know. */
  readonly archives = new Set<string>();
  /** What the latest `<(…)` prints. */
  lastSubstituted = "";
  /** A nested shell or a substitution ran. */
  indirect = false;
  /** Where the current command starts: the same effect from another state of one command is reported once. */
  site = 0;
  /** How many times the current command is being walked because loops around it were unrolled. */
  repeats = 1;
  /** A closer look might tell what one program hands to another. */
  passedOver = false;
  private readonly seen = new Set<string>();
  private wanted?: (effect: Effect) => boolean;
  private depth = 0;
  private steps = 0;

  constructor(
    readonly context: ShellContext,
    readonly command: string,
    readonly engine: Engine,
    /** The members of the archives that the first walk asked for. Only a closer look has them. */
    private readonly listings?: ReadonlyMap<string, readonly string[]>,
  ) {
    this.files = new Overlay(context.machine);
  }

  get close(): boolean {
    return this.listings !== undefined;
  }

  listing(archive: string): readonly string[] {
    this.passedOver = true;
    this.archives.add(archive);
    return this.listings?.get(archive) ?? [];
  }

  get searching(): boolean {
    return this.wanted !== undefined;
  }

  /** Whether to open files for what a program prints. Few commands depend on that, so the first walk does not. */
  looksCloser(): boolean {
    this.passedOver ||= !this.searching;
    return this.close;
  }

  get temporaryDirectory(): string {
    const { env, platform } = this.context.machine;
    return portablePath(platform, env("TMPDIR") ?? (platform === "windows" ? env("TEMP") : undefined) ?? "/tmp");
  }

  emit(effect: Effect, key = `${effect.kind === "write" ? "" : this.site}${JSON.stringify(effect)}`): void {
    if (this.wanted && !this.wanted(effect)) return;
    if (!this.seen.has(key)) this.effects.push(effect);
    this.seen.add(key);
  }

  /** Without `text`, any part of the command may be the one that matters. */
  unknown(why: UnknownEffect["why"], program: string, text?: string): void {
    const name = /^[\w.+[-]{1,40}$/.test(program) ? program : "sh";
    // The first word is taken for a program's name.
    const words = text === undefined ? this.command.replace(/^(?=\w+=)/, "sh ") : withoutHoles(text);
    this.emit({ kind: "unknown", why, program: name, text: words }, `${why} ${name} ${text ?? ""}`);
  }

  /** Looks into something that is already accounted for, only for the effects that `keeps` picks. */
  search(look: () => void, keeps: (effect: Effect) => boolean = isGated): void {
    if (this.listings?.size === 0) return;
    const { wanted, depth } = this;
    this.wanted = (effect) => keeps(effect) && (wanted?.(effect) ?? true);
    try {
      look();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
    } finally {
      [this.wanted, this.depth] = [wanted, depth];
    }
  }

  /** A word that stands for one of the entries. */
  find(found: Found): string {
    const key = JSON.stringify(found);
    this.step(this.found.length);
    const at = this.found.findIndex((other) => JSON.stringify(other) === key);
    return `${FOUND}${at < 0 ? this.found.push(found) - 1 : at}${FOUND}`;
  }

  step(cost = 1): void {
    this.steps += cost;
    if (this.steps > MAX_STEPS || performance.now() > this.context.deadline) throw new LimitReached();
  }

  nest<T>(inner: () => T): T {
    if (this.depth++ > MAX_DEPTH) throw new LimitReached();
    const result = inner();
    this.depth--;
    return result;
  }
}
