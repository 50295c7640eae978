import { CONFIG_FILE } from "../model/config.ts";
import type { GuardedSettings, HostPlaces } from "../model/host.ts";
import type { Machine } from "../model/machine.ts";
import { realPath } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import { stateBase } from "../state/location.ts";
import { gitDirectoryOf, LOGOS_CONFIG } from "../state/project.ts";

/** A file or folder that the guard depends on. Without `weakens`, no change to it is harmless. */
export interface Guarded {
  /** As named, and where its symlinks lead. */
  readonly paths: readonly string[];
  readonly weakens?: GuardedSettings["weakens"];
}

async function unlaunches(before: string, after: string): Promise<boolean> {
  const { launchedModules } = await import("../documents/proposals/state.ts");
  const launched = (text: string): string[] | undefined => {
    try {
      return launchedModules(text);
    } catch {
      return undefined;
    }
  };
  const [was, is] = [launched(before), launched(after)];
  if (!was) return before.includes("launched") && !is?.length;
  return was.some((id) => !is?.includes(id));
}

function logosFiles({ root, configured, machine }: Project): GuardedSettings[] {
  const modules = `${root}/logos/logos-project.yaml`;
  return [
    ...machine.disk.readText(modules)?.includes("launched") ? [{ path: modules, weakens: unlaunches }] : [],
    // With no gatepost.yaml its existence is what puts the project under proposals; any text will do.
    ...configured ? [] : [{ path: `${root}/${LOGOS_CONFIG}`, weakens: () => Promise.resolve(false) }],
  ];
}

/** Gives a path as named, with its folder resolved, and fully resolved. Guarded files share most of their folders. */
function resolver(machine: Machine, root: string): (path: string) => string[] {
  const folders = new Map([[root, root]]);
  const beside = (path: string): string => {
    const end = path.lastIndexOf("/");
    const folder = path.slice(0, end);
    const real = folders.get(folder) ?? (folder.includes("/") ? follow(beside(folder)) : folder);
    folders.set(folder, real);
    return real + path.slice(end);
  };
  const absent = new Set<string>();
  const follow = (path: string): string => {
    const kind = absent.has(path.slice(0, path.lastIndexOf("/"))) ? "missing" : machine.disk.kind(path);
    if (kind === "missing") absent.add(path);
    return kind === "symlink" ? realPath(machine, root, path) : path;
  };
  return (path) => {
    const link = beside(path);
    return [...new Set([path, link, follow(link)])];
  };
}

export function guardedOf(project: Project, places: HostPlaces): Guarded[] {
  const { machine, root, worktree } = project;
  // A linked worktree runs the hooks of its main repository.
  const repository = worktree && gitDirectoryOf(machine, worktree).replace(/\/worktrees\/[^/]+$/, "");
  const sealed = [
    `${root}/${CONFIG_FILE}`,
    ...machine.command.filter((word) => word.includes("/")),
    stateBase(machine),
    ...repository ? [`${repository}/hooks`, `${repository}/config`] : [],
    ...places.sealed,
  ];
  const editable = [...places.settings, ...project.workflow === "proposals" ? logosFiles(project) : []];
  const paths = resolver(machine, root);
  return [
    ...sealed.map((path) => ({ paths: paths(path) })),
    ...editable.map(({ path, weakens }) => ({ paths: paths(path), weakens })),
  ];
}
