import type { Arguments } from "../options.ts";
import type { Action, Row } from "../row.ts";
import type { Run } from "../run.ts";
import { named } from "../selection.ts";
import { isKnown, lastName } from "../value.ts";

/** Rewrites the files, directories and patterns given, or else the working directory. */
function formatPaths(run: Run, paths: readonly string[]): void {
  const how = { change: "format", reach: "tree" } as const;
  // A word that is no path may be the value of an option that we do not know, which would leave no path at all.
  let given = false;
  for (const typed of paths) {
    const path = typed.replace(/(?:^|\/)\.\.\.$/, "") || ".";
    const wild = path.search(/[*?{[]/);
    if (path.startsWith("!") || path === "-") continue;
    if (wild >= 0 && run.kind(path) === "missing") {
      const names = /^\*[\w.]+$/.test(lastName(path)) ? [lastName(path)] : undefined;
      run.write(path.slice(0, path.lastIndexOf("/", wild) + 1) || ".", { ...how, selection: named(names) });
    } else if (run.kind(path) === "directory") run.write(path, how);
    else if (run.kind(path) === "file" || !isKnown(path) || /[/.]/.test(path)) run.write(path, { change: "format" });
    else continue;
    given = true;
  }
  if (!given && !paths.includes("-")) run.write(".", how);
}

export function format(run: Run, args: Arguments): void {
  formatPaths(run, args.operands);
}

/** For tools whose operands are not paths. */
export function formatAll(run: Run): void {
  formatPaths(run, []);
}

/** A tool that only checks, unless given one of `fixes`. */
export function linter(fixes: string, row: Row = {}, fix: Action = format): Row {
  return { does: "lint", ...row, when: { ...row.when, [fixes]: fix } };
}

/** A tool that rewrites files, unless given one of `checks`. */
export function formatter(checks: string, row: Row = {}): Row {
  return { does: format, ...row, when: { ...row.when, [checks]: "lint" } };
}

/** A test runner. Given one of `unsafe` it runs or writes what the caller chose; given one of `lists`, no tests. */
export function runner(row: Row = {}, unsafe = "", lists = ""): Row {
  return { does: "test", ...row, when: { [unsafe]: "unknown", ...row.when, [lists]: "lint" } };
}
