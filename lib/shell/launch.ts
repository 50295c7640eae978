import { foldPath, portablePath } from "../core/paths.ts";
import type { Frame } from "./analysis.ts";
import { applyVariables, isInstalled, isToolDirectory } from "./environment.ts";
import { isReader, readerOutput } from "./programs/readers.ts";
import { searchFile } from "./programs/script_files.ts";
import { applyRow, lookUp, type Table } from "./row.ts";
import { Run } from "./run.ts";
import { among, isKnown, lastName, parentOf, TEXT } from "./value.ts";

/** Programs that can commit or release, looked for among the arguments of a wrapper that we do not know. */
const GATED = "git npm pnpm yarn bun cargo docker helm twine gh mvn gradle gatepost";

/** The arguments of a call of Gatepost itself. */
function ownArguments(run: Run, typed: string): readonly string[] | undefined {
  const { command, platform } = run.context.machine;
  const isOwn = (word: string): boolean =>
    word.includes("/") &&
    foldPath(platform, run.real(word) ?? "") === foldPath(platform, run.real(command.at(-1) ?? "") ?? "/");
  if (isOwn(typed) || run.name === "gatepost" && (!typed.includes("/") || isInstalled(run, typed))) return run.args;
  if (command.length === 1 || run.name !== "deno" || run.args[0] !== "run") return undefined;
  const script = run.args.findIndex((word, i) => i > 0 && !/^(?:-A|-q|--quiet|--no-[a-z]+|--allow-[a-z]+)$/.test(word));
  return isOwn(run.args[script] ?? "") ? run.args.slice(script + 1) : undefined;
}

/** Applies the prefixes of gatepost.yaml, the strictest list first. */
function applyConfigured(run: Run, typed: string): boolean {
  const bare = (word: string): string => word.replace(/^\.\//, "");
  for (const list of ["release", "test", "allow", "read"] as const) {
    const prefix = run.context.commands[list].find((line) => {
      const [program = "", ...words] = (line.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((w) =>
        w.replace(/^(["'])(.*)\1$/, "$2")
      );
      const named = program.includes("/") ? typed.includes("/") && bare(program) === bare(typed) : program === typed;
      return named && words.every((word, i) => bare(word) === bare(run.args[i] ?? ""));
    });
    if (prefix === undefined) continue;
    if (list === "release") run.release(prefix);
    else if (list !== "read") run.as(list === "allow" ? "allowed" : list);
    return true;
  }
  return false;
}

function applyUnknown(run: Run): void {
  run.unknown();
  const at = run.args.findIndex((word) => among(GATED, word));
  if (at >= 0) run.analysis.search(() => run.start(run.args.slice(at)));
  // A program that cannot be told may be Git.
  else if (!isKnown(run.name) && run.args.includes("commit")) run.commits();
  else if (run.name.startsWith("git-")) run.analysis.search(() => run.start(["git", run.name.slice(4), ...run.args]));
}

/** An installed program that we do not know is taken to answer the usual questions without doing anything else. */
export function unknownProgram(run: Run): void {
  const asks = /^(?:[a-z][a-z-]*\n){0,2}(?:--help|-h)$|^--version$|^(?:plugin|features|mcp)\nlist$/;
  if (!isKnown(run.name) || !asks.test(run.args.join("\n"))) applyUnknown(run);
}

/** A file of the project, or one whose origin cannot be told, is known only as an installed tool or a build wrapper. */
function applyLocal(run: Run, typed: string, table: Table): void {
  const vouched = isToolDirectory(parentOf(typed)) ||
    /^(?:\.\.?\/)+(?:gradlew|mvnw)(?:\.bat|\.cmd)?$|^(?:\.\/)?bin\/(?:rails|rspec|rake|rubocop|phpunit)$/.test(typed);
  const real = run.real(typed);
  const program = vouched && real && !run.analysis.files.isChanged(real) ? lookUp(table, run.name) : undefined;
  if (program === undefined) {
    if (/(?:^|\/)(?:run_?tests|manage)\.py$/.test(typed)) return run.start(["python", typed, ...run.args]);
    applyUnknown(run);
    if (among("git npm", run.name)) run.analysis.search(() => run.start([run.name, ...run.args]));
    return searchFile(run, typed, run.args);
  }
  const before = run.analysis.effects.length;
  applyRow(program, run, run.args);
  if (run.analysis.effects.length === before) run.as("lint");
}

/** Reports what a program does, and returns what it prints. */
export function launch(table: Table, [first = "", ...args]: readonly string[], frame: Frame): string {
  const typed = portablePath(frame.analysis.context.machine.platform, first);
  const name = lastName(typed).toLowerCase().replace(/\.(?:exe|cmd|bat)$/, "");
  const run = new Run(name, args, frame);
  if (frame.state.variables.size > 0) applyVariables(run);
  const own = ownArguments(run, typed);
  if (own) frame.analysis.emit({ kind: "gatepost", args: own, cwd: run.cwd });
  if (own || applyConfigured(run, typed)) return TEXT;
  if (typed.includes("/") && !isInstalled(run, typed)) applyLocal(run, typed, table);
  else if (isReader(name)) return readerOutput(run);
  else {
    const program = lookUp(table, name.replace(/^(python|pip|pypy)[\d.]+$/, "$1"));
    if (program === undefined) unknownProgram(run);
    else applyRow(program, run, args);
  }
  return run.output;
}
