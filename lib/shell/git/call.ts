import type { GitEffect, StageEffect } from "../../core/effect.ts";
import type { Arguments } from "../options.ts";
import type { Action } from "../row.ts";
import { Run } from "../run.ts";
import { among, isKnown, parentOf, under } from "../value.ts";

/** Git after its global options: `args` are the words after the verb. */
export class GitRun extends Run {
  verb = "";
  skipsHooks = false;
}

/** The top of the worktree that the command runs in. */
export function worktreeTop(run: Run): string | undefined {
  for (let at = run.cwd; at !== undefined && !run.elsewhere; at = parentOf(at)) {
    if (run.analysis.files.kind(under(at, ".git")) !== "missing") return at;
    if (at === parentOf(at)) break;
  }
  return undefined;
}

export function report(run: Run, role: GitEffect["role"], skips = false): void {
  if (!(run instanceof GitRun)) return;
  const skipsHooks = skips || run.skipsHooks ||
    run.args.some((word) => among("--no-verify --no-verif --no-veri", word));
  run.analysis.emit({ kind: "git", role, verb: run.verb, args: run.args, cwd: run.cwd, skipsHooks });
}

export function as(role: GitEffect["role"]): Action {
  return (run) => report(run, role);
}

/** Nothing when some come from a file or cannot be told. */
export function pathspecsOf(args: Arguments, words = args.operands): readonly string[] | undefined {
  return args.has("--pathspec-from-file") || args.vague || !words.every(isKnown) ? undefined : words;
}

export function stage(run: Run, pathspecs: readonly string[] | undefined, mode: StageEffect["mode"]): void {
  const { cwd } = run;
  const told = cwd !== undefined && !run.redirected;
  run.analysis.emit({ kind: "stage", cwd: cwd ?? run.context.cwd, pathspecs: told ? pathspecs : undefined, mode });
}
