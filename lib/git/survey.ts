import { dirname, resolve } from "pathe";
import { causeOf, Fault } from "../model/fault.ts";
import type { Disk } from "../model/machine.ts";
import * as say from "../model/messages/evidence.ts";
import type { Project } from "../model/project.ts";
import { type Entry, isGitlink, LIST_INDEX, parseIndexListing } from "./index_listing.ts";
import { linesOf, QUOTED_NAMES, unquote } from "./names.ts";
import { git } from "./run.ts";

/** Turns off every setting that lets Git skip a look at a file, run a hook or write beside its index. */
const STRICT = [
  ...QUOTED_NAMES,
  ...[
    "core.fsmonitor=false",
    "core.trustctime=true",
    "core.checkStat=default",
    "core.ignoreStat=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "core.hooksPath=/dev/null",
    "core.safecrlf=false",
  ].flatMap((setting) => ["-c", setting]),
];

/** The tracked and non-ignored files below a directory, by their names relative to it. */
export interface Survey {
  /** What `git add` would record for each file. The files of submodules and nested repositories are among them. */
  readonly files: ReadonlyMap<string, Entry>;
  /** The index's entry, if any, for each name where the worktree holds something else. */
  readonly unstaged: ReadonlyMap<string, Entry | undefined>;
  /** The submodules and nested repositories that were entered, with the index's entry. */
  readonly nested: ReadonlyMap<string, Entry | undefined>;
}

type GitIn = (cwd: string, args: readonly string[], lines?: readonly string[]) => Promise<string>;

function withIndex(index: string): GitIn {
  return (cwd, args, lines) =>
    git(cwd, [...STRICT, ...args], {
      env: { GIT_INDEX_FILE: index },
      input: lines && new TextEncoder().encode(lines.map((line) => `${line}\n`).join("")),
    });
}

/** The copy keeps the index's mtime, by which Git knows to reread files that changed in the same second. */
function copyIndex(from: string, to: string): void {
  try {
    const written = Deno.statSync(from).mtime ?? 1;
    Deno.copyFileSync(from, to);
    Deno.utimeSync(to, written, written);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/**
 * Hashes files in an index of their own, which stores no object. It starts from their present entries, since those
 * decide modes and line endings as they would for `git add`.
 */
async function hashFiles(run: GitIn, top: string, files: Map<string, Entry | undefined>): Promise<Map<string, Entry>> {
  if (files.size === 0) return new Map();
  const known = [...files].flatMap(([quoted, entry]) => entry ? [`${entry}\t${quoted}`] : []);
  if (known.length > 0) await run(top, ["update-index", "--index-info"], known);
  await run(
    top,
    ["update-index", "--add", "--remove", "--replace", "--info-only", "--stdin"],
    [...files.keys()].sort(),
  );
  return new Map(
    linesOf(await run(top, ["ls-files", "--stage"])).map((line) => {
      const tab = line.indexOf("\t");
      return [line.slice(tab + 1), line.slice(0, tab - 2)];
    }),
  );
}

/** A sparse checkout leaves out whole folders, so each is looked for once. */
function present(disk: Disk, top: string, names: readonly string[]): string[] {
  const folders = new Map<string, boolean>();
  return names.filter((quoted) => {
    const path = `${top}/${unquote(quoted)}`;
    const folder = dirname(path);
    if (!folders.has(folder)) folders.set(folder, disk.kind(folder) === "directory");
    return folders.get(folder) && disk.kind(path) !== "missing";
  });
}

async function surveyIn(disk: Disk, directory: string, scratch: string, index?: string): Promise<Survey> {
  const place = await git(directory, ["rev-parse", "--absolute-git-dir", "--show-toplevel", "--show-prefix"]);
  const [gitDirectory, top = "", prefix = ""] = place.split("\n");
  const copy = `${scratch}/${crypto.randomUUID()}`;
  copyIndex(index ?? `${gitDirectory}/index`, copy);
  const run = withIndex(copy);
  const [differing, untracked, { entries: files, doubtful, skipped, gitlinks }] = await Promise.all([
    run(directory, ["diff-files", "--name-status", "--ignore-submodules", ...prefix ? ["--", "."] : []]),
    run(directory, ["ls-files", "--full-name", "--others", "--exclude-standard"]),
    run(directory, LIST_INDEX).then((output) => parseIndexListing(output, prefix.length)),
  ]);

  const nameOf = (quoted: string): string => unquote(quoted).slice(prefix.length).replace(/\/$/, "");
  const gone = new Set(linesOf(differing).filter((line) => line.startsWith("D")).map((line) => line.slice(2)));
  const candidates = new Set([
    ...linesOf(differing).map((line) => line.slice(2)),
    ...linesOf(untracked),
    ...doubtful,
    ...gitlinks,
    ...present(disk, top, skipped),
  ]);
  const nested = new Map<string, Entry | undefined>();
  const unread = new Map<string, Entry | undefined>();
  for (const quoted of candidates) {
    const name = nameOf(quoted);
    const mayNest = isGitlink(files.get(name)) || /\/"?$/.test(quoted) || files.has(name);
    if (mayNest && disk.kind(`${directory}/${name}`) === "directory") {
      if (disk.kind(`${directory}/${name}/.git`) !== "missing") nested.set(name, files.get(name));
      else if (isGitlink(files.get(name))) candidates.delete(quoted);
    } else if (!gone.has(quoted)) unread.set(quoted, files.get(name));
  }

  const hashed = await hashFiles(withIndex(`${copy}.changed`), top, unread);
  const unstaged = new Map<string, Entry | undefined>();
  for (const quoted of candidates) {
    const [name, entry] = [nameOf(quoted), hashed.get(quoted)];
    if (entry !== files.get(name) && !nested.has(name)) unstaged.set(name, files.get(name));
    if (entry) files.set(name, entry);
    else files.delete(name);
  }
  for (const name of nested.keys()) {
    // Below a .git that is no repository, Git finds the outer one again.
    if (await git(`${directory}/${name}`, ["rev-parse", "--show-prefix"])) {
      throw new Fault("git_failed", say.brokenRepository(name));
    }
    const inner = await surveyIn(disk, `${directory}/${name}`, scratch);
    for (const [file, entry] of inner.files) files.set(`${name}/${file}`, entry);
  }
  if (prefix && files.size === 0) throw new Fault("git_failed", say.projectIgnored(directory));
  return { files, unstaged, nested };
}

/** The index that Git has prepared for the commit whose hook we run in, if we do. */
export function hookIndex({ machine, root, worktree }: Project): string | undefined {
  const index = machine.env("GIT_INDEX_FILE");
  return index && resolve(worktree ?? root, index);
}

async function takeSurvey(project: Project): Promise<Survey> {
  let scratch: string | undefined;
  try {
    scratch = Deno.makeTempDirSync({ prefix: "gatepost-" });
    return await surveyIn(project.machine.disk, project.root, scratch, hookIndex(project));
  } catch (error) {
    throw error instanceof Fault ? error : new Fault("git_failed", say.cannotSurvey(causeOf(error)));
  } finally {
    if (scratch) Deno.removeSync(scratch, { recursive: true });
  }
}

const underWay = new Map<string, Promise<Survey>>();

/** Looks at the project's files without writing in the repository. Callers that overlap share one look. */
export function surveyProject(project: Project): Promise<Survey> {
  const survey = underWay.get(project.root) ?? takeSurvey(project).finally(() => underWay.delete(project.root));
  underWay.set(project.root, survey);
  return survey;
}
