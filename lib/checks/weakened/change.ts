import { dirname } from "pathe";
import { gitBytes, gitList, type GitOptions } from "../../git/run.ts";
import { hookIndex } from "../../git/survey.ts";
import type { Project } from "../../project/project.ts";

/** The content to judge. Without `files`, Git is asked which root-relative files differ from the base. */
export type Next =
  | { readonly commit: string }
  | { readonly from: "worktree" | "index"; readonly files?: readonly string[] };

/** The project's files at one moment, by root-relative path. */
export interface Tree {
  /** Without a byte order mark and with plain line feeds. Nothing for what is absent or too large. */
  text(path: string): Promise<string | undefined>;
  paths(): Promise<readonly string[]>;
}

export interface Change {
  readonly files: readonly string[];
  readonly before: Tree;
  readonly after: Tree;
}

/** The most that `Disk.readText` reads, so that a file counts the same in Git and in the worktree. */
const MAX_BYTES = 16 * 2 ** 20;

/** Dropping the zero bytes leaves the ASCII of a UTF-16 file, which holds all that is looked for. */
function normalised(text: string | undefined): string | undefined {
  return text?.replaceAll("\0", "").replace(/^[\uFEFF\uFFFD]+/, "").replace(/\r\n?/g, "\n");
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => value ??= compute();
}

async function objectTexts(
  root: string,
  names: readonly string[],
  options: GitOptions,
): Promise<(string | undefined)[]> {
  const input = new TextEncoder().encode(names.map((name) => `${name}\n`).join(""));
  const bytes = await gitBytes(root, ["cat-file", "--batch=%(objecttype) %(objectsize)"], { ...options, input });
  const decoder = new TextDecoder();
  let at = 0;
  return names.map(() => {
    const start = bytes.indexOf(0x0a, at) + 1;
    const [, type, size] = /^(\w+) (\d+)\n$/.exec(decoder.decode(bytes.subarray(at, start))) ?? [];
    at = size ? start + Number(size) + 1 : start;
    return type === "blob" && Number(size) <= MAX_BYTES ? decoder.decode(bytes.subarray(start, at - 1)) : undefined;
  });
}

/** Reads from a commit, or with ":0" from the index. All that is asked for in one turn takes one Git process. */
function gitReader(root: string, revision: string, options: GitOptions = {}): Tree["text"] {
  const texts = new Map<string, Promise<string | undefined>>();
  let batch: { names: string[]; texts: Promise<(string | undefined)[]> } | undefined;
  const open = (names: string[]): NonNullable<typeof batch> => ({
    names,
    texts: new Promise((resolve) => setTimeout(resolve)).then(() => {
      batch = undefined;
      return objectTexts(root, names, options);
    }),
  });
  const read = async (path: string): Promise<string | undefined> => {
    // Git would take a line break for the end of the name, and dies of a path that leaves the repository.
    if (/[\n\0]|^\/|^\.\.(?:\/|$)/.test(path)) return undefined;
    batch ??= open([]);
    const place = batch.names.push(`${revision}:./${path}`) - 1;
    return normalised((await batch.texts)[place]);
  };
  return (path) => {
    const text = texts.get(path) ?? read(path);
    texts.set(path, text);
    return text;
  };
}

export function commitTree({ root }: Project, commit: string): Tree {
  return {
    text: gitReader(root, commit),
    paths: once(() => gitList(root, ["ls-tree", "-r", "-z", "--name-only", commit])),
  };
}

function onIndex(project: Project): GitOptions {
  const index = hookIndex(project);
  return index ? { env: { GIT_INDEX_FILE: index } } : {};
}

async function changedFiles(project: Project, base: string, next: Next): Promise<readonly string[]> {
  const { root } = project;
  const names = ["-z", "--relative", "--name-only", "--ignore-submodules", base];
  if ("commit" in next) return gitList(root, ["diff-tree", "-r", ...names, next.commit, "--"]);
  if (next.files) return next.files;
  if (next.from === "index") return gitList(root, ["diff-index", "--cached", ...names, "--"], onIndex(project));
  const lists = await Promise.all([
    gitList(root, ["diff-index", ...names, "--"]),
    gitList(root, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  return [...new Set(lists.flat())];
}

function nextReader(project: Project, next: Next, files: readonly string[]): Tree["text"] {
  const { root, machine: { disk } } = project;
  if ("commit" in next) return gitReader(root, next.commit);
  if (next.from === "index") return gitReader(root, ":0", onIndex(project));
  // A file that has left the index and is now ignored is still on the disk, but no commit will have it.
  const ignored = once(async () => {
    const input = new TextEncoder().encode(files.filter(isReachable).map((path) => `./${path}\0`).join(""));
    return new Set(await gitList(root, ["check-ignore", "-z", "--stdin"], { input, optional: true }));
  });
  const isReachable = (path: string): boolean =>
    disk.kind(`${root}/${path}`) === "file" && !upwards(dirname(path)).some((up) => disk.readLink(`${root}/${up}`));
  return async (path) => {
    const file = `${root}/${path}`;
    // A link is a file that holds no test, as it is in Git.
    if (!isReachable(path) || (await ignored()).has(`./${path}`)) return disk.readLink(file);
    return normalised(disk.readText(file));
  };
}

/** The base, and the base with the changed files replaced. */
export async function changeOf(project: Project, base: string, next: Next): Promise<Change> {
  const files = await changedFiles(project, base, next);
  const changed = new Set(files);
  const before = commitTree(project, base);
  const read = nextReader(project, next, files);
  const after: Tree = {
    text: (path) => changed.has(path) ? read(path) : before.text(path),
    paths: once(async () => {
      const [old, texts] = await Promise.all([before.paths(), Promise.all(files.map(read))]);
      return [...old.filter((path) => !changed.has(path)), ...files.filter((_, place) => texts[place] !== undefined)];
    }),
  };
  return { files, before, after };
}

/** A folder and those above it, nearest first, up to the project's root. */
export function upwards(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upwards(dirname(folder))];
}
