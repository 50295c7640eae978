import { gitBytes, gitList } from "./run.ts";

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
