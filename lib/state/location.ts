import { label } from "../model/digest.ts";
import type { Machine } from "../model/machine.ts";
import { foldPath, realPath } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import { writing } from "./files.ts";

/** The part of a project's state that a sandboxed agent's own commands may write. Approvals are never kept here. */
export const WORK = "work";

/** The folder that holds the state of every project. */
export function stateBase(machine: Machine): string {
  const { env, home, platform } = machine;
  const usual = {
    linux: `${env("XDG_STATE_HOME") ?? `${home}/.local/state`}/gatepost`,
    darwin: `${home}/Library/Application Support/Gatepost`,
    windows: `${env("LOCALAPPDATA") ?? `${home}/AppData/Local`}/Gatepost`,
  };
  return realPath(machine, machine.cwd, env("GATEPOST_STATE_DIR") ?? usual[platform]);
}

export function stateDirOf(machine: Machine, root: string): string {
  return `${stateBase(machine)}/${label(foldPath(machine.platform, root))}`;
}

/** Creates a folder of the project's state, private to the user, and gives its path. */
export function makeStateDir({ stateDir }: Pick<Project, "stateDir">, folder: string): string {
  const path = `${stateDir}/${folder}`;
  writing(path, () => Deno.mkdirSync(path, { recursive: true, mode: 0o700 }));
  return path;
}
