import { type Config, CONFIG_FILE, DEFAULT_CONFIG } from "../model/config.ts";
import { causeOf, Fault } from "../model/fault.ts";
import type { Machine } from "../model/machine.ts";
import { cannotRead } from "../model/messages/state.ts";
import { realPath } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import type { Language } from "../model/text.ts";
import { readText } from "./files.ts";
import { stateDirOf } from "./location.ts";
import { memoised } from "./memo.ts";

export const LOGOS_CONFIG = "logos/logos.config.json";
export const LEGACY_STATE = ".flowguard/project.json";

/** No project lies deeper than Linux's longest path, and looking at every step of a far longer one takes minutes. */
const MAX_ROOT_LENGTH = 4096;

function* upwards(directory: string): Generator<string> {
  const start = directory.length > MAX_ROOT_LENGTH ? directory.lastIndexOf("/", MAX_ROOT_LENGTH) : directory.length;
  for (let end = start; end > 0; end = directory.lastIndexOf("/", end - 1)) yield directory.slice(0, end);
}

function holds({ disk }: Machine, directory: string, name: string): boolean {
  return disk.kind(`${directory}/${name}`) !== "missing";
}

function nearestWith(machine: Machine, path: string, ...names: string[]): string | undefined {
  for (const directory of upwards(path)) if (names.some((name) => holds(machine, directory, name))) return directory;
  return undefined;
}

/** The root of the Git worktree that a real path lies in. A nested repository is a worktree of its own. */
export function worktreeOf(machine: Machine, path: string): string | undefined {
  return nearestWith(machine, path, ".git");
}

/** A worktree's Git directory, found without starting Git. In a linked one or a submodule, `.git` is a pointer. */
export function gitDirectoryOf(machine: Machine, worktree: string): string {
  const pointer = /^gitdir: (.+)/.exec(machine.disk.readText(`${worktree}/.git`) ?? "")?.[1];
  return pointer ? realPath(machine, worktree, pointer) : `${worktree}/.git`;
}

/** How far to look for a project: `gatepost.yaml` alone, the files of the tools we replace too, or any Git worktree. */
export type Search = "configured" | "marked" | "any";

/**
 * The root of the project that a real path lies in. `gatepost.yaml` wins over anything nearer, or an agent could
 * leave a guarded project by running `git init` in one of its folders.
 */
export function findRoot(machine: Machine, path: string, search: Search): string | undefined {
  const configured = nearestWith(machine, path, CONFIG_FILE);
  if (configured !== undefined || search === "configured") return configured;
  return nearestWith(machine, path, LOGOS_CONFIG, LEGACY_STATE) ??
    (search === "any" ? worktreeOf(machine, path) : undefined);
}

function logosLocale({ disk }: Machine, root: string): Language {
  return /"locale"\s*:\s*"zh/.test(disk.readText(`${root}/${LOGOS_CONFIG}`) ?? "") ? "zh" : "en";
}

async function loadConfig(root: string): Promise<Config> {
  const text = readText(`${root}/${CONFIG_FILE}`);
  return text === undefined ? DEFAULT_CONFIG : (await import("./config.ts")).parseConfig(text);
}

/** The project whose root is the real path `root`. */
export async function openProject(machine: Machine, root: string): Promise<Project> {
  const stateDir = stateDirOf(machine, root);
  let config = DEFAULT_CONFIG;
  let broken: Fault | undefined;
  try {
    config = await memoised({ machine, stateDir }, "config", root, () => loadConfig(root));
  } catch (error) {
    // Whatever makes a parser give up, the gates stay closed.
    broken = error instanceof Fault ? error : new Fault("config_invalid", cannotRead(CONFIG_FILE, causeOf(error)));
  }
  const isLogos = holds(machine, root, LOGOS_CONFIG);
  return {
    machine,
    root,
    worktree: worktreeOf(machine, root),
    workflow: config.workflow ?? (isLogos ? "proposals" : "stages"),
    language: config.language ?? (isLogos ? logosLocale(machine, root) : "en"),
    config,
    configured: holds(machine, root, CONFIG_FILE),
    broken,
    stateDir,
  };
}

export async function findProject(machine: Machine, start: string): Promise<Project | undefined> {
  const root = findRoot(machine, realPath(machine, machine.cwd, start), "any");
  return root === undefined ? undefined : await openProject(machine, root);
}
