import { gitList } from "./run.ts";

/** Which of these paths, relative to `cwd`, differ between HEAD and another commit. None if that is no commit. */
export function differingAt(cwd: string, revision: string, paths: readonly string[]): Promise<string[]> {
  const diff = ["--literal-pathspecs", "diff-tree", "-r", "-z", "--name-only", "--relative", "--end-of-options"];
  return gitList(cwd, [...diff, "HEAD", revision, "--", ...paths]).catch(() => []);
}
