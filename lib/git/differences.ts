import { gitList } from "./run.ts";

/** Which of these paths, relative to `cwd`, differ across a range such as `HEAD..main`. None if that is no range. */
export function differingAcross(cwd: string, range: string, paths: readonly string[]): Promise<string[]> {
  const diff = ["--literal-pathspecs", "diff", "--no-renames", "-z", "--name-only", "--relative", "--end-of-options"];
  return gitList(cwd, [...diff, range, "--", ...paths]).catch(() => []);
}
