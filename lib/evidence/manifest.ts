import { stagePath } from "../documents/stages/location.ts";
import { withinLimits } from "../documents/stages/metadata.ts";
import { contentFingerprint } from "../documents/stages/fingerprint.ts";
import { nameIn } from "../git/file_table.ts";
import type { Survey } from "../git/survey.ts";
import { sha256 } from "../model/digest.ts";
import { causeOf, Fault } from "../model/fault.ts";
import { isFingerprinted } from "../model/fingerprinted.ts";
import { cannotRead } from "../model/messages/state.ts";
import type { Project } from "../model/project.ts";
import { STAGE_IDS, STAGES_NEEDED } from "../model/stage.ts";
import type { Task } from "../model/task.ts";
import { readText, UNTRACKABLE } from "../state/files.ts";

/**
 * The content that evidence is bound to; its hash is the fingerprint. It is a sorted list of entries, each a name, a
 * tab and a value without tabs, joined by NUL.
 */
export type Manifest = string;

/** Read from the disk and not through Git, since specs may be ignored. A symlink counts as its target's name. */
async function specEntries(root: string, name: string): Promise<string[]> {
  const path = `${root}/${name}`;
  try {
    const { isSymlink, isDirectory, isFile } = Deno.lstatSync(path);
    if (isSymlink) return [`${name}\tlink ${await sha256(Deno.readLinkSync(path))}`];
    if (!isDirectory) return isFile ? [`${name}\tspec ${await sha256(Deno.readFileSync(path))}`] : [];
    const entries: string[][] = [];
    for (const child of Deno.readDirSync(path)) {
      if (child.name !== UNTRACKABLE) entries.push(await specEntries(root, `${name}/${child.name}`));
    }
    return entries.flat();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return [];
    throw error instanceof Fault ? error : new Fault("file_unreadable", cannotRead(path, causeOf(error)));
  }
}

async function planEntries({ root }: Project, { id, specSystem, specRef, parent }: Task): Promise<string[]> {
  const entries = [`task:${id}\t${JSON.stringify([specSystem, specRef, parent])}`];
  for (const stage of STAGE_IDS.slice(0, STAGES_NEEDED.code_write)) {
    const path = stagePath(id, stage);
    const text = readText(`${root}/${path}`);
    if (text !== undefined) entries.push(`${path}\tstage ${await contentFingerprint(withinLimits(path, text))}`);
  }
  return specRef === undefined || /^https?:\/\//i.test(specRef)
    ? entries
    : entries.concat(await specEntries(root, specRef));
}

/** `line` is a task and its ancestors, whose specs and plans count along with the files. */
export async function manifestOf(project: Project, { files }: Survey, line: readonly Task[]): Promise<Manifest> {
  const entries = [...new Set((await Promise.all(line.map((task) => planEntries(project, task)))).flat())];
  return files.lines().filter(isFingerprinted).concat(entries).sort().join("\0");
}

/** The names whose entries differ, in order. */
export function changedBetween(before: Manifest, after: Manifest): string[] {
  if (before === after) return [];
  const [old, now] = [before.split("\0"), after.split("\0")];
  const names = new Set<string>();
  for (let i = 0, j = 0; i < old.length || j < now.length;) {
    const left = old[i];
    const right = now[j];
    if (left === right) {
      i++;
      j++;
    } else {
      const entry = right === undefined || (left !== undefined && left < right) ? old[i++] : now[j++];
      if (entry) names.add(nameIn(entry));
    }
  }
  return [...names];
}
