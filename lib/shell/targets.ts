import type { WriteEffect } from "../core/effect.ts";
import { pathWithin } from "../core/paths.ts";
import type { Found, Frame } from "./analysis.ts";
import { hasType, mayBeNamed, mayYield, named, namesOf } from "./selection.ts";
import { STRAYED } from "./state.ts";
import { isAbsolute, isKnown, lastName, NUMBER, under } from "./value.ts";

/** What a process substitution is given as. */
export const PIPE_PATH = "/dev/fd/63";

const MAX_PATH = 4096;

export interface Writing extends Partial<Pick<WriteEffect, "change" | "reach" | "source" | "excludes" | "selection">> {
  /** A final symlink is itself replaced or removed, instead of the file that it points to. */
  readonly replaces?: boolean;
}

function report(
  { analysis }: Frame,
  path: string,
  { change = "edit", reach, source, excludes, selection }: Writing,
): void {
  const { files } = analysis;
  const kind = files.kind(path);
  const tree = reach === "tree" && (kind === "directory" || kind === "missing" || !files.isCertain(path));
  analysis.step();
  analysis.emit({
    kind: "write",
    path,
    reach: tree ? "tree" : "file",
    change,
    ...source && { source },
    ...excludes?.length && { excludes },
    ...tree && selection && { selection },
  });
  if (path.startsWith("/dev/") || change === "mkdir" && kind === "directory" && !files.isChanged(path)) return;
  if (change === "edit" || change === "mkdir") files.add(path, tree || change === "mkdir" ? "directory" : "file");
  if (tree && change === "edit") files.fill(path);
  files.change(path, change);
}

/** Writes what a search yields, and the files that symlinks among it lead to. */
function writeFound(frame: Frame, program: string, found: Found, suffix: string, how: Writing): void {
  const { analysis, analysis: { files, context } } = frame;
  if (found.differFrom !== undefined) {
    // These are the very files that restoring from that revision would change.
    const restore: Writing = { change: "restore", reach: "tree", source: found.differFrom };
    for (const root of how.change === "format" ? [] : found.roots) writePath(frame, program, root, restore);
    return analysis.unknown("target", program);
  }
  const names = named(namesOf(found.selection)?.map((name) => name + suffix));
  const regular = hasType(found.selection, "f");
  const throughLinks = found.follows || suffix !== "" || !(how.replaces || regular);
  const pending = [...found.roots];
  const visited = new Set<string>();
  for (let root = pending.pop(); root !== undefined; root = pending.pop()) {
    const path = under(frame.state.cwd, root);
    const real = files.real("/", path);
    const yieldsRoot = mayBeNamed(found.selection, lastName(root)) && !(regular && files.kind(real) === "directory");
    const holdsProject = pathWithin(context.machine.platform, real, context.root) !== undefined;
    // The symlinks of a whole project are not looked for, so a write through those that are selected can land anywhere.
    const narrows = !suffix && !(throughLinks && holdsProject);
    const selection = found.selection && narrows ? { ...found.selection, from: root } : names;
    const isLeftOut = selection !== names && isKnown(path) && files.kind(path) === "file" && !files.isChanged(path) &&
      !mayYield(files, selection, path, []);
    if (isLeftOut) continue;
    writePath(frame, program, root, {
      ...how,
      reach: "tree",
      selection,
      replaces: how.replaces && !found.follows,
    });
    if (yieldsRoot && (suffix || found.follows)) {
      writePath(frame, program, root + suffix, { ...how, reach: "tree", replaces: true });
    }
    if (!isKnown(path) || !(throughLinks || found.split) || holdsProject || visited.has(real)) continue;
    visited.add(real);
    const entries = files.below(real);
    // The pieces of a path with a blank in it name other files.
    const cut = found.split &&
      entries?.some(({ name }) => /\s/.test(`${root}/${name}`) && mayBeNamed(names, lastName(name)));
    if (cut || !entries && throughLinks) analysis.unknown("target", program);
    for (const { name } of entries?.filter(({ kind }) => throughLinks && kind === "symlink") ?? []) {
      const link = under(real, name);
      if (found.follows && files.kind(files.real("/", link)) === "directory") pending.push(link);
      if (mayBeNamed(names, lastName(name))) {
        writePath(frame, program, link, { ...how, reach: "tree" });
      }
    }
  }
}

/** Reports a write to `path` as a command names it: relative, through symlinks, perhaps with holes. */
export function writePath(frame: Frame, program: string, given: string, how: Writing = {}): void {
  const { analysis, state: { cwd } } = frame;
  if (given === "" || frame.state.variables.has(STRAYED)) return;
  const [, index, suffix = ""] = /^\uFDD4(\d+)\uFDD4([\w.~-]*)$/.exec(given) ?? [];
  const found = analysis.found[Number(index)];
  if (found) return analysis.nest(() => writeFound(frame, program, found, suffix, how));
  // A number cannot move a file to another directory, so any one stands for all.
  let path = given === PIPE_PATH ? "/dev/null" : given.replaceAll(NUMBER, "0");
  // Git Bash mounts the user's temporary folder there.
  if (analysis.context.machine.platform === "windows" && analysis.context.dialect === "bash") {
    path = path.replace(/^\/tmp(?=\/|$)/, () => analysis.temporaryDirectory);
  }
  const told = isKnown(path) && path.length <= MAX_PATH && (isKnown(cwd) || isAbsolute(path));
  const paths = told ? analysis.files.resolve(isKnown(cwd) ? cwd : "/", path, !how.replaces) : undefined;
  // These lead to whatever a process has open.
  if (!paths || paths.some((real) => /^\/(?:proc\/|dev\/(?:stdin|fd\/(?![12]$)))/.test(real))) {
    return analysis.unknown("target", program);
  }
  for (const real of paths) report(frame, real, how);
}
