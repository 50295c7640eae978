import type { Disk } from "../../core/disk.ts";
import { Fault } from "../../core/fault.ts";
import { createFile, removeFile, renameWithRetries, UNTRACKABLE, writing } from "../../core/files.ts";
import { foldPath } from "../../core/paths.ts";
import { commandLine } from "../../core/words.ts";
import type { Project } from "../../project/project.ts";
import { ARCHIVE, CHANGES, GUARD_FILE, isFolderSlug, PROJECT_FILE, proposalPath } from "./location.ts";
import * as say from "./messages.ts";
import { chooseModule, parseProjectFile } from "./modules.ts";
import { guardText, readGuard } from "./state.ts";
import { proposalTemplate, tasksTemplate } from "./templates.ts";

const MAX_SLUG = 100;

/** `YYYY-MM-DDTHH:mm` on the user's clock. */
function localTime(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function exists({ machine, root }: Project, path: string): boolean {
  return machine.disk.kind(`${root}/${path}`) !== "missing";
}

function checkNewSlug(slug: string): void {
  const words = slug.toLowerCase().match(/[a-z0-9]+/g)?.join("-").slice(0, MAX_SLUG) ?? "";
  if (/^[a-z0-9][a-z0-9-]*$/.test(slug) && slug.length <= MAX_SLUG && isFolderSlug(slug)) return;
  const example = `gatepost change new ${isFolderSlug(words) ? words : "fix-login"}`;
  throw new Fault("slug_invalid", say.badSlug(slug, MAX_SLUG), say.forExample(example));
}

function checkNoneActive(project: Project): void {
  const guard = readGuard(project.machine.disk, project.root);
  if (guard && !guard.parsable) {
    const fix = say.removeGuard(commandLine(["rm", `${project.root}/${GUARD_FILE}`]));
    throw new Fault("guard_invalid", say.notJsonObject(GUARD_FILE), fix, 1);
  }
  if (guard?.slug !== undefined && exists(project, proposalPath(guard.slug))) {
    throw new Fault("proposal_active", say.alreadyActive(guard.slug), say.finishFirst(commandLine([guard.slug])), 1);
  }
}

function moduleFor({ root, machine }: Project, slug: string, given: string | undefined): string {
  const { modules } = parseProjectFile(machine.disk.exactText(`${root}/${PROJECT_FILE}`) ?? "");
  if (given === undefined && (modules.length === 0 || modules.some(({ id }) => id === "core"))) return "core";
  return chooseModule(modules, given, ["gatepost", "change", "new", slug, "--module"]).id;
}

/** Whether there is more at `path` than a `change new` that was cut short would have left. */
function holdsWork(disk: Disk, path: string, blanks: ReadonlyMap<string, string>): boolean {
  const kind = disk.kind(path);
  if (kind !== "directory") {
    return kind !== "missing" && !(blanks.has(path) && disk.readText(path) === blanks.get(path));
  }
  return disk.list(path).some((name) => name !== UNTRACKABLE && holdsWork(disk, `${path}/${name}`, blanks));
}

/** Creates a proposal, makes it the active one, and gives its module. Call it under the project's lock. */
export function openProposal(project: Project, slug: string, givenModule: string | undefined, now: Date): string {
  const { root, language } = project;
  checkNewSlug(slug);
  checkNoneActive(project);
  const module = moduleFor(project, slug, givenModule);
  const folder = `${root}/${proposalPath(slug)}`;
  const blanks = new Map([
    [`${folder}/proposal.md`, proposalTemplate(language, slug, module, localTime(now).slice(0, 10))],
    [`${folder}/tasks.md`, tasksTemplate(language)],
  ]);
  if (holdsWork(project.machine.disk, folder, blanks)) {
    throw new Fault("proposal_exists", say.alreadyExists(proposalPath(slug)), say.otherSlug(slug), 1);
  }
  for (const [path, text] of blanks) createFile(path, text);
  for (const category of ["prd", "api", "database", "scenario"]) {
    writing(folder, () => Deno.mkdirSync(`${folder}/deltas/${category}`, { recursive: true }));
  }
  // Replacing a stale guard file instead would write through it, if it is a symlink.
  removeFile(`${root}/${GUARD_FILE}`);
  createFile(`${root}/${GUARD_FILE}`, guardText(slug, module, now));
  return module;
}

/** Moves a proposal to the archive, whatever its step, and gives its new path. Call it under the project's lock. */
export function archiveProposal(project: Project, slug: string, now: Date): string {
  const { root, machine: { disk, platform } } = project;
  const isProposal = (name: string): boolean =>
    isFolderSlug(name) && ["directory", "symlink"].includes(disk.kind(`${root}/${proposalPath(name)}`));
  const guard = readGuard(disk, root);
  const isActive = foldPath(platform, guard?.slug ?? "") === foldPath(platform, slug);
  if (!isProposal(slug)) {
    // An archiving that was cut short has moved the folder, and left the guard that keeps code open.
    const moved = disk.list(`${root}/${ARCHIVE}`).findLast((name) => name.replace(/^\d+-\d+-/, "") === slug);
    if (isActive && moved) {
      removeFile(`${root}/${GUARD_FILE}`);
      return `${ARCHIVE}/${moved}`;
    }
    const open = disk.list(`${root}/${CHANGES}`).filter(isProposal);
    throw new Fault("proposal_missing", say.noSuchProposal(slug), say.openProposals(open), 1);
  }
  const target = `${ARCHIVE}/${localTime(now).replace(/[-:]/g, "").replace("T", "-")}-${slug}`;
  if (exists(project, target)) throw new Fault("archive_exists", say.alreadyExists(target), say.inAMinute, 1);
  writing(`${root}/${target}`, () => {
    Deno.mkdirSync(`${root}/${ARCHIVE}`, { recursive: true });
    renameWithRetries(platform, () => Deno.renameSync(`${root}/${proposalPath(slug)}`, `${root}/${target}`));
  });
  if (isActive || guard?.parsable === false) removeFile(`${root}/${GUARD_FILE}`);
  return target;
}
