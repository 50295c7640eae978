import type { Effect, WriteEffect } from "../core/effect.ts";
import { foldPath, matchesAny, pathWithin } from "../core/paths.ts";
import { CONFIG_FILE } from "../project/config.ts";
import type { Project } from "../project/project.ts";
import { namesOf } from "../shell/selection.ts";
import { type PathClass, policyOf } from "./presets.ts";

// A directory is matched with a slash at its end, and so belongs to a class only if everything below it does.
const OWN_FILES = /^\.gatepost\/(?:approvals\/(?:[^/]*\.approval)?|ended\/[0-9a-f]*)?$/;
const TEST_FOLDER = /(?:^|\/)(?:test|tests|__tests__)\//i;
const TEST_NAME = /^test_|_test\.|\.test\.|\.spec\./i;

/** The class of a root-relative path under the project's workflow. A directory's path ends in a slash. */
export function classifyPath(project: Project, path: string): PathClass {
  const { config: { paths }, machine: { platform } } = project;
  const listed = (sources: readonly string[]): boolean => matchesAny(platform, sources, path);
  if (listed(paths.free)) return "free";
  const { isSpec, sorts, moreTests } = policyOf(project);
  if (OWN_FILES.test(path) || isSpec(project, path) || (sorts && listed(paths.spec))) return "spec_write";
  const isTest = TEST_FOLDER.test(path) || TEST_NAME.test(path.slice(path.lastIndexOf("/") + 1));
  return sorts && (isTest || moreTests?.test(path) || listed(paths.test)) ? "test_write" : "code_write";
}

const ORDER: readonly PathClass[] = ["free", "spec_write", "test_write", "code_write"];

function strictestClass(classes: readonly PathClass[]): PathClass {
  return ORDER.findLast((name) => classes.includes(name)) ?? "free";
}

/** The class of all that a write can reach. Nothing when it lies outside the project. */
export function classifyWrite(
  project: Project,
  { path, reach, change, selection }: WriteEffect,
): PathClass | undefined {
  const { platform, disk } = project.machine;
  const inside = pathWithin(platform, project.root, path);
  if (inside === undefined) {
    const holdsProject = reach === "tree" && pathWithin(platform, path, project.root) !== undefined;
    return holdsProject ? "code_write" : undefined;
  }
  const kind = reach === "file" && change === "edit" ? "file" : disk.kind(path);
  const asDirectory = classifyPath(project, `${inside}/`);
  if (change === "mkdir" || kind === "directory") {
    const named = namesOf(selection)?.map((name) =>
      classifyPath(project, `${inside || "*"}/${foldPath(platform, name)}`)
    );
    return named?.length && asDirectory === "code_write" ? strictestClass(named) : asDirectory;
  }
  const asFile = classifyPath(project, inside);
  // What does not exist yet may turn out to be either.
  return kind === "missing" && reach === "tree" && (change === "edit" || asFile === "code_write")
    ? asDirectory
    : asFile;
}

/** Only a person can have changed gatepost.yaml, so it may go into a commit along with the plan. */
export function classOfFiles(project: Project, files: readonly string[]): PathClass {
  return strictestClass(files.map((file) => file === CONFIG_FILE ? "spec_write" : classifyPath(project, file)));
}

/** The root-relative code that some effects are known to write. A folder's path ends in a slash. */
export function writtenCode(project: Project, effects: readonly Effect[]): string[] {
  const { root, machine: { platform, disk } } = project;
  return effects.flatMap((effect) => {
    if (effect.kind !== "write" || effect.change === "mkdir" || classifyWrite(project, effect) !== "code_write") {
      return [];
    }
    const path = pathWithin(platform, root, effect.path) ?? "";
    return path === "" || disk.kind(effect.path) === "directory" ? `${path}/` : path;
  });
}
