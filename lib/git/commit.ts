import { relative, resolve } from "pathe";
import type { CommitEffect, StageEffect } from "../core/effect.ts";
import { Fault } from "../core/fault.ts";
import { pathWithin, realPath } from "../core/paths.ts";
import type { Project } from "../project/project.ts";
import { type Entry, isGitlink } from "./file_table.ts";
import { headCommit } from "./queries.ts";
import { git, gitBytes, gitList, type GitOptions, linesOf, QUOTED_NAMES, unquote } from "./run.ts";
import { hookIndex, type Survey, surveyProject } from "./survey.ts";

interface Change {
  readonly head: Entry | undefined;
  readonly next: Entry | undefined;
}

/** Stands for content that cannot be told before the command runs. It equals no entry. */
export const UNTOLD = "untold";

function onIndex(project: Project): GitOptions {
  const index = hookIndex(project);
  return index ? { env: { GIT_INDEX_FILE: index } } : {};
}

/** How the index differs from HEAD, by root-relative name. */
export async function stagedChanges(project: Project): Promise<Map<string, Change>> {
  const { root } = project;
  const base = await headCommit(root) ?? await git(root, ["hash-object", "-t", "tree", "--stdin"]);
  const flags = ["--cached", "--relative", "--ita-invisible-in-index", "--ignore-submodules=none"];
  const output = await git(root, [...QUOTED_NAMES, "diff-index", ...flags, base, "--"], onIndex(project));
  return new Map(
    linesOf(output).map((line) => {
      const [fields = "", quoted = ""] = line.slice(1).split("\t");
      const [headMode, nextMode, headId, nextId, status] = fields.split(" ");
      const next = status === "U" ? UNTOLD : status === "D" ? undefined : `${nextMode} ${nextId}`;
      return [unquote(quoted), { head: status === "A" ? undefined : `${headMode} ${headId}`, next }];
    }),
  );
}

/** The root-relative names that `ls-files` with `flags` gives for the effect's pathspecs. */
async function listed(project: Project, cwd: string, pathspecs: readonly string[], flags: string[]): Promise<string[]> {
  const output = await git(cwd, [...QUOTED_NAMES, "ls-files", ...flags, "--exclude-standard", "--", ...pathspecs]);
  const names = linesOf(output).map((quoted) => relative(project.root, resolve(cwd, unquote(quoted))));
  return [...new Set(names)].filter((name) => !name.startsWith("../"));
}

/** Files named outright that Git's lists leave out, being ignored: only `git add --force` takes them. */
async function forced({ root, machine }: Project, { cwd, pathspecs = [] }: StageEffect): Promise<string[]> {
  const named = pathspecs.filter((path) => path !== "." && machine.disk.kind(resolve(cwd, path)) !== "missing");
  if (named.length === 0) return [];
  const input = new TextEncoder().encode(named.join("\0"));
  const ignored = await gitList(cwd, ["check-ignore", "-z", "--stdin"], { input, optional: true });
  return ignored.map((path) => relative(root, resolve(cwd, path))).filter((name) => !name.startsWith("../"));
}

/** The root-relative files that the effect would stage; nothing when that cannot be told. */
export async function stagedBy(project: Project, effect: StageEffect): Promise<string[] | undefined> {
  const { cwd, pathspecs, mode } = effect;
  if (!pathspecs) return undefined;
  const flags = { add: ["--modified", "--others"], update: ["--modified"], other: ["--cached"] }[mode];
  try {
    return [...await listed(project, cwd, pathspecs, flags), ...mode === "add" ? await forced(project, effect) : []];
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

/** A file's text in the index, with any BOM kept; nothing when the index lacks it. */
export async function stagedText(project: Project, path: string): Promise<string | undefined> {
  const options = { ...onIndex(project), optional: true };
  const id = await git(project.root, ["rev-parse", "-q", "--verify", `:0:./${path}`], options);
  if (!id) return undefined;
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(await gitBytes(project.root, ["cat-file", "blob", id]));
}

/** Which of `names` the effect's pathspecs select. The usual "everything" needs no further call. */
async function selected(project: Project, effect: StageEffect, names: string[], flags: string[]): Promise<string[]> {
  const { cwd, pathspecs } = effect;
  const isAll = (spec: string): boolean => spec === ":/" || (spec === "." && cwd === project.root);
  if (!pathspecs || pathspecs.every(isAll)) return names;
  const matched = new Set(await listed(project, cwd, pathspecs, flags));
  return names.filter((name) => matched.has(name));
}

/** Changes `changes` as the effect would change the index. */
async function stage(
  project: Project,
  survey: Survey,
  changes: Map<string, Change>,
  effect: StageEffect,
): Promise<void> {
  const { cwd, pathspecs, mode } = effect;
  const indexed = new Map([...survey.unstaged, ...survey.nested]);
  for (const name of survey.announced) indexed.set(name, UNTOLD);
  const put = (name: string, next: Entry | undefined): void => {
    const head = changes.has(name) ? changes.get(name)?.head : (indexed.has(name) ? indexed : survey.files).get(name);
    changes.set(name, { head, next });
  };
  if (mode === "other" && pathspecs) {
    for (const name of await listed(project, cwd, pathspecs, ["--cached"])) put(name, UNTOLD);
    return;
  }
  const takesNew = mode === "add";
  const names = [...indexed.keys()].filter((name) => takesNew || indexed.get(name) || changes.get(name)?.next);
  for (const name of await selected(project, effect, names, takesNew ? ["--cached", "--others"] : ["--cached"])) {
    // Without pathspecs, what is staged already may or may not be replaced.
    if (!pathspecs && changes.has(name)) continue;
    if (survey.nested.has(name)) put(name, `160000 ${await headCommit(`${project.root}/${name}`)}`);
    else put(name, mode === "other" ? UNTOLD : survey.files.get(name));
  }
  if (takesNew) { for (const name of await forced(project, effect)) put(name, UNTOLD); }
}

/** Whether the worktree holds `entry` at `name`; for a submodule, the files of that commit. */
async function holds(root: string, survey: Survey, name: string, entry: Entry | undefined): Promise<boolean> {
  if (!entry || !isGitlink(entry) || !survey.nested.has(name)) return survey.files.get(name) === entry;
  const args = [...QUOTED_NAMES, "diff-index", "--patch", "--ignore-submodules=none", entry.slice(7), "--"];
  return await git(`${root}/${name}`, args).then((patch) => patch === "", () => false);
}

/** Where a commit that takes the changes to `taken`, and no others, is not the worktree. */
async function differences(
  project: Project,
  survey: Survey,
  changes: ReadonlyMap<string, Change>,
  taken: ReadonlySet<string>,
): Promise<Map<string, Entry | undefined>> {
  const entries = new Map([...survey.unstaged, ...survey.nested]);
  for (const name of survey.announced) entries.set(name, undefined);
  for (const [name, { head, next }] of changes) entries.set(name, taken.has(name) ? next : head);
  for (const [name, entry] of entries) {
    if ((entry || !survey.nested.has(name)) && await holds(project.root, survey, name, entry)) entries.delete(name);
  }
  return entries;
}

async function contentOf(
  project: Project,
  commit: CommitEffect,
  before: readonly StageEffect[],
): Promise<CommitContent> {
  const { root } = project;
  const { cwd = root, takes, pathspecs } = commit;
  const [survey, changes] = await Promise.all([surveyProject(project), stagedChanges(project)]);
  const own: StageEffect = takes === "unknown"
    ? { kind: "stage", cwd, pathspecs: undefined, mode: "other" }
    : { kind: "stage", cwd, pathspecs: takes === "all" ? [":/"] : pathspecs, mode: "update" };
  for (const effect of takes === "index" ? before : [...before, own]) await stage(project, survey, changes, effect);

  let files = [...changes].filter(([, { head, next }]) => head !== next).map(([name]) => name);
  if (takes === "only") {
    const flags = ["--cached", "--others", ...await headCommit(root) ? ["--with-tree=HEAD"] : []];
    files = pathspecs.length > 0 ? await selected(project, own, files, flags) : [];
  }
  const added = files.filter((name) => (changes.get(name)?.head ?? UNTOLD) === UNTOLD);
  const differing = await differences(project, survey, changes, new Set(files));
  const amended = commit.amend
    ? await gitList(root, [
      "diff-tree",
      "-z",
      "-r",
      "--root",
      "--relative",
      "--name-only",
      "--no-commit-id",
      "HEAD",
      "--",
    ])
    : [];
  return { readable: true, files: [...new Set([...files, ...amended])].sort(), added, differing, survey };
}

/** What a commit would record in the project, after the staging that comes `before` it in the same command. */
export async function commitContent(
  project: Project,
  commit: CommitEffect,
  before: readonly StageEffect[],
): Promise<CommitContent> {
  try {
    return await contentOf(project, commit, before);
  } catch (error) {
    if (error instanceof Fault) return { readable: false, cause: error.text[project.language] };
    throw error;
  }
}

/** What a commit would record. Paths are relative to the project root. */
export type CommitContent =
  | { readonly readable: false; readonly cause: string }
  | {
    readonly readable: true;
    /** Every path that it adds, changes or deletes. */
    readonly files: readonly string[];
    /** Those of them that HEAD lacks. */
    readonly added: readonly string[];
    /** What it would hold, if anything, at each path where the worktree holds something else. */
    readonly differing: ReadonlyMap<string, Entry | undefined>;
    readonly survey: Survey;
  };

/** `git commit`, with no option, at the project's root. */
export function plainCommit({ root }: Project): CommitEffect {
  return {
    kind: "commit",
    cwd: root,
    wrapped: false,
    redirected: false,
    skipsHooks: false,
    takes: "index",
    pathspecs: [],
    amend: false,
  };
}

/** The root-relative files that staging takes. Where it takes none yet, an earlier command may write what it names. */
export async function stagedFiles(project: Project, effect: StageEffect): Promise<string[] | undefined> {
  const { machine, root } = project;
  const files = await stagedBy(project, effect);
  if (files?.length) return files;
  const named = effect.pathspecs?.map((spec) =>
    pathWithin(machine.platform, root, realPath(machine, effect.cwd, spec, false))
  );
  if (!named?.every((path) => path !== undefined)) return undefined;
  return named.map((path) => machine.disk.kind(`${root}/${path}`) === "directory" ? `${path}/` : path);
}

/** What `git add -A . && git commit` would record. */
export function commitOfEverything(project: Project): Promise<CommitContent> {
  const everything: StageEffect = { kind: "stage", cwd: project.root, pathspecs: ["."], mode: "add" };
  return commitContent(project, plainCommit(project), [everything]);
}

/** The files below these root-relative folders that differ from HEAD, staged or not. */
export async function uncommitted(project: Project, folders: readonly string[]): Promise<readonly string[]> {
  const content = await commitOfEverything(project);
  const files = content.readable ? content.files : [];
  return files.filter((file) => folders.some((folder) => folder === "." || file.startsWith(`${folder}/`)));
}
