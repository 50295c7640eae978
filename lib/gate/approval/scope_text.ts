import { stageAt } from "../../documents/stages/location.ts";
import { LABELS } from "../../documents/stages/metadata.ts";
import { sha256 } from "../../model/digest.ts";
import { pathWithin, realPath } from "../../model/paths.ts";
import type { Project } from "../../model/project.ts";
import type { Task } from "../../model/task.ts";
import { UNTRACKABLE } from "../../state/files.ts";

/** The files at or below a root-relative path, each under its name. A symlink is its target's name. */
export function filesText(project: Project, path: string): string {
  const { disk } = project.machine;
  const absolute = `${project.root}/${path}`;
  const kind = disk.kind(absolute);
  if (kind === "missing" || stageAt(path)) return "";
  if (kind === "directory") {
    return disk.list(absolute).filter((name) => name !== UNTRACKABLE)
      .map((name) => filesText(project, `${path}/${name}`)).join("");
  }
  const text = kind === "symlink" ? disk.readLink(absolute) : disk.readText(absolute);
  return `\n==> ${path} <==\n${text?.replace(/\r\n?/g, "\n") ?? ""}`;
}

/** Where a task's spec really is, from the root. Nothing for a URL, or a path that is gone or outside the project. */
export function specPath({ machine, root }: Project, { specRef }: Task): string | undefined {
  const path = specRef && realPath(machine, root, specRef);
  return path && machine.disk.kind(path) !== "missing" && pathWithin(machine.platform, root, path) || undefined;
}

/** What `approve scope` is about: a task's terms and its spec. Ticking off the spec's checklist changes no scope. */
export function scopeText(project: Project, task: Task): string {
  const terms = [
    [LABELS.type, task.type],
    [LABELS.specSystem, task.specSystem],
    [LABELS.specRef, task.specRef],
    [LABELS.parent, task.parent],
    [LABELS.dependsOn, task.dependsOn.join(", ")],
  ] as const;
  const path = specPath(project, task);
  const spec = path ? filesText(project, path).replace(/^([ \t]*[-*+] )\[[xX]\]/gm, "$1[ ]") : "";
  return terms.map(([label, value]) => `${label.en}: ${value || "-"}\n`).join("") + spec;
}

export function scopeDigest(project: Project, task: Task): Promise<string> {
  return sha256(scopeText(project, task));
}
