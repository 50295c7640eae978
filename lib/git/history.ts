import { basename, dirname } from "pathe";
import type { Disk } from "../core/disk.ts";
import type { Project } from "../project/project.ts";
import { headCommit } from "./queries.ts";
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
export function changedSince(cwd: string, commit: string): Promise<string[]> {
  return gitList(cwd, [
    "diff-tree",
    "-r",
    "-z",
    "--relative",
    "--name-only",
    "--ignore-submodules=none",
    commit,
    "HEAD",
    "--",
  ]);
}

/** Checks HEAD out into a new folder, borrowing the repository's objects and leaving no trace in it. */
export async function cloneHead(worktree: string, head: string, folder: string): Promise<void> {
  await git(worktree, ["clone", "-q", "--shared", "--no-checkout", ".", folder]);
  await git(folder, ["-c", "core.hooksPath=/dev/null", "checkout", "-q", "--detach", head]);
}

/** The ignored files of a worktree; a wholly ignored folder is one name that ends in a slash. */
export function ignoredPaths(worktree: string): Promise<string[]> {
  return gitList(worktree, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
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
}
