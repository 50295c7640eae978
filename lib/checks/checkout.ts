import { dirname } from "pathe";
import { stagedChanges } from "../git/commit.ts";
import { cloneHead, ignoredPaths } from "../git/history.ts";
import { surveyProject } from "../git/survey.ts";
import { portablePath } from "../core/paths.ts";
import type { Project } from "../project/project.ts";
import { writing } from "../core/files.ts";

/** Installed dependencies, which no commit holds and no check can do without. */
const DEPENDENCIES = /(?:^|\/)(?:node_modules|\.?venv|vendor)\/$/;

/** The root-relative files whose content is not the committed one. */
export async function uncommittedFiles(project: Project): Promise<string[]> {
  const [{ unstaged }, staged] = await Promise.all([surveyProject(project), stagedChanges(project)]);
  return [...new Set([...unstaged.keys(), ...staged.keys()])].sort();
}

/** Runs `work` on the project as `head` has it, in a temporary clone that shares the worktree's dependencies. */
export async function inCleanCheckout<T>(
  project: Project,
  head: string,
  work: (project: Project) => Promise<T>,
): Promise<T> {
  const { machine, root, worktree = root } = project;
  const folder = portablePath(machine.platform, writing("TMPDIR", () => Deno.makeTempDirSync({ prefix: "gatepost-" })));
  try {
    await cloneHead(worktree, head, folder);
    for (const name of (await ignoredPaths(worktree)).filter((path) => DEPENDENCIES.test(path))) {
      const link = `${folder}/${name.slice(0, -1)}`;
      if (machine.disk.kind(dirname(link)) !== "directory" || machine.disk.kind(link) !== "missing") continue;
      writing(link, () => Deno.symlinkSync(`${worktree}/${name}`, link, { type: "dir" }));
    }
    return await work({ ...project, worktree: folder, root: folder + root.slice(worktree.length) });
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
