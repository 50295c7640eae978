import { basename, dirname } from "pathe";
import type { Disk } from "../core/disk.ts";
import type { Config } from "../project/config.ts";
import type { Project } from "../project/project.ts";
import { headCommit, resolveRevision } from "./queries.ts";
import { git, gitBytes, gitList, linesOf } from "./run.ts";

export interface CommittedFile {
  /** Relative to `cwd`. */
  readonly path: string;
  readonly blob: string;
}

/** The regular files of a commit below some folders of `cwd`. */
export async function committedFiles(
  cwd: string,
  commit: string,
  folders: readonly string[],
): Promise<CommittedFile[]> {
  return (await gitList(cwd, ["ls-tree", "-r", "-z", commit, "--", ...folders])).flatMap((entry) => {
    const [, blob, path] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return blob && path ? [{ path, blob }] : [];
  });
}

export async function isCommittedLink(cwd: string, commit: string, path: string): Promise<boolean> {
  return (await git(cwd, ["ls-tree", commit, "--", path])).startsWith("120000 ");
}

/** The text of each file, BOM included, through one Git process. */
export async function blobTexts(cwd: string, files: readonly CommittedFile[]): Promise<string[]> {
  const input = new TextEncoder().encode(files.map(({ blob }) => `${blob}\n`).join(""));
  const bytes = await gitBytes(cwd, ["cat-file", "--batch=%(objectsize)"], { input });
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let at = 0;
  return files.map(() => {
    const start = bytes.indexOf(0x0a, at) + 1;
    // A blob that a partial clone could not fetch has a header and nothing else.
    const size = Number(decoder.decode(bytes.subarray(at, start)));
    at = Number.isNaN(size) ? start : start + size + 1;
    return decoder.decode(bytes.subarray(start, Math.max(start, at - 1)));
  });
}

/** The commit where HEAD left `base`. Nothing when they share no history, as in a shallow clone. */
export async function forkPoint(cwd: string, base: string): Promise<string | undefined> {
  return await git(cwd, ["merge-base", base, "HEAD"], { optional: true }) || undefined;
}

/** The files below `cwd` that differ between a commit and HEAD, relative to it. A rename is both of its names. */
export function changedSince(cwd: string, commit: string, head = "HEAD"): Promise<string[]> {
  return gitList(cwd, [
    "diff-tree",
    "-r",
    "-z",
    "--relative",
    "--name-only",
    "--ignore-submodules=none",
    commit,
    head,
    "--",
  ]);
}

/** Which of these paths, relative to `cwd`, differ across a range such as `HEAD..main`. None if that is no range. */
export function differingAcross(cwd: string, range: string, paths: readonly string[]): Promise<string[]> {
  const diff = ["--literal-pathspecs", "diff", "--no-renames", "-z", "--name-only", "--relative", "--end-of-options"];
  return gitList(cwd, [...diff, range, "--", ...paths]).catch(() => []);
}

const RECENT_MOVES = 200;

export interface HeadMove {
  readonly commit: string;
  /** The command that Git names, such as `commit`, `checkout` or `pull`. Plumbing names none. */
  readonly action: string;
  /** Tells this move from the others. It holds a commit's subject, so it is not for storing. */
  readonly record: string;
}

/** The latest moves of a worktree's HEAD, newest first. */
export async function headMoves(cwd: string): Promise<HeadMove[]> {
  if (!await headCommit(cwd)) return [];
  const format = ["--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
  return linesOf(await git(cwd, ["log", "--walk-reflogs", `-${RECENT_MOVES}`, ...format, "HEAD", "--"])).map(
    (record) => {
      const [commit = "", , action = ""] = record.split(/:? /, 3);
      return { commit, action, record };
    },
  );
}

/** The files that a commit has at or below some paths of `root`, to be read as the worktree is. */
export async function diskAt(root: string, commit: string, paths: readonly string[]): Promise<Disk> {
  const files = await committedFiles(root, commit, paths);
  const blobs = await blobTexts(root, files);
  const texts = new Map(files.map(({ path }, index) => [`${root}/${path}`, blobs[index] ?? ""]));
  const folders = new Map<string, Set<string>>();
  for (let path of texts.keys()) {
    for (; path !== root; path = dirname(path)) {
      folders.set(dirname(path), (folders.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
    }
  }
  return {
    kind: (path) => texts.has(path) ? "file" : folders.has(path) ? "directory" : "missing",
    list: (folder) => [...folders.get(folder) ?? []].sort(),
    readLink: () => undefined,
    readText: (path) => texts.get(path),
    exactText: (path) => texts.get(path),
  };
}

/** The commits from where HEAD left its base, up to HEAD. */
export interface Range {
  /** The project under the base commit's rules, which the range therefore cannot weaken. */
  readonly project: Project;
  readonly base: string;
  readonly fork: string;
  readonly head: string;
  /** The root-relative files that differ between the fork and the head. */
  readonly changed: readonly string[];
  /** The root-relative folders, each with a final slash, whose files answer to a project of their own. */
  readonly nested: readonly string[];
  /** The head's own rules, which decide nothing. */
  readonly proposed: Config;
  /** The name of the head's branch, where it is known. */
  readonly branch: string | undefined;
}

const SOURCES = ["HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "ORIG_HEAD"];
const RECENT_COMMITS = 20;

/** The commits that a new one may take these paths from, likeliest first. A squash leaves no name for its source. */
export async function* commitsThatMayHold(cwd: string, paths: readonly string[]): AsyncGenerator<string> {
  yield* linesOf(await git(cwd, ["rev-list", "--no-walk=unsorted", "--ignore-missing", ...SOURCES, "--"]));
  const search = ["--literal-pathspecs", "rev-list", `-${RECENT_COMMITS}`, "--branches", "--remotes"];
  yield* linesOf(await git(cwd, [...search, "--", ...paths]));
}

/** The commit that HEAD's line of history began with. Nothing before the first one. */
export async function firstCommit(cwd: string): Promise<string | undefined> {
  const roots = ["rev-list", "--first-parent", "--max-parents=0", "--ignore-missing", "HEAD", "--"];
  return await git(cwd, roots) || undefined;
}

/** Nothing while HEAD is detached. */
export async function currentBranch(cwd: string): Promise<string | undefined> {
  return await git(cwd, ["branch", "--show-current"]) || undefined;
}

const TRUNKS = ["remotes/origin/HEAD", "remotes/origin/main", "remotes/origin/master", "heads/main", "heads/master"];

/** The branch that work is merged into, such as `origin/main`, as far as this clone can tell. */
export async function defaultBranch(cwd: string): Promise<string | undefined> {
  const refs = TRUNKS.map((name) => `refs/${name}`);
  const rows = linesOf(await git(cwd, ["for-each-ref", "--format=%(refname) %(symref)", ...refs]));
  const row = refs.map((ref) => rows.find((line) => line.startsWith(`${ref} `))).find(Boolean);
  return row?.trim().split(" ").at(-1)?.replace(/^refs\/\w+\//, "");
}

/** Stages files or their removal, ignored or not. A path that neither exists nor is tracked is passed over. */
export async function stageFiles(cwd: string, paths: readonly string[]): Promise<void> {
  await git(cwd, ["update-index", "--add", "--remove", "--", ...paths]);
}

/** Every path below a folder of `cwd` that a commit's history has ever added, relative to `cwd`. */
export async function pathsEverIn(cwd: string, commit: string, folder: string): Promise<Set<string>> {
  const names = ["-z", "--format=", "--name-only", "--relative", "--no-renames", "--diff-filter=A", "--root"];
  const walk = ["log", "--no-show-signature", "--no-follow", "--first-parent", "-m"];
  return new Set(await gitList(cwd, [...walk, ...names, commit, "--", folder]));
}

/** False also for a commit that this clone lacks. */
export async function isAncestor(cwd: string, ancestor: string, commit: string): Promise<boolean> {
  if (!await resolveRevision(cwd, `${ancestor}^{commit}`)) return false;
  return await git(cwd, ["merge-base", ancestor, commit], { optional: true }) === ancestor;
}

/** Where a branch of this name stands, here and on each remote. */
export async function branchTips(cwd: string, name: string): Promise<string[]> {
  const format = "--format=%(objectname) %(refname)";
  const rows = linesOf(await git(cwd, ["for-each-ref", format, "refs/heads", "refs/remotes"]));
  const tips = rows.map((row) => /^(\w+) refs\/(?:heads|remotes\/[^/]+)\/(.*)$/.exec(row) ?? []);
  return [...new Set(tips.flatMap(([, tip, branch]) => tip && branch === name ? tip : []))];
}

/** Whether HEAD holds the work that `tip` did since it left `base`, as it does after a rebase or a squash. */
export async function repeats(cwd: string, base: string, tip: string): Promise<boolean> {
  const own = ["rev-list", "--cherry-pick", "--left-only", "--no-merges", `${tip}...HEAD`, `^${base}`, "--"];
  if (await git(cwd, own) === "") return true;
  const fork = await git(cwd, ["merge-base", base, tip], { optional: true });
  if (!fork) return false;
  const differing = new Set(await changedSince(cwd, tip));
  return !(await changedSince(cwd, fork, tip)).some((path) => differing.has(path));
}

/** The tracked files that match a pathspec, and that only one of a commit and the worktree has. Relative to `cwd`. */
export function addedOrRemoved(cwd: string, commit: string, pathspec: string): Promise<string[]> {
  return gitList(cwd, ["diff-index", "-z", "--relative", "--name-only", "--diff-filter=AD", commit, "--", pathspec]);
}
