import { dirname } from "pathe";
import { committedFiles, diskAt, type Range } from "../../git/history.ts";
import { type Coverage, coveredBy, type Level } from "../source.ts";
import { ARCHIVE, CHANGES, PROJECT_FILE } from "./location.ts";
import * as say from "./messages.ts";
import { isLaunched, planState, reaches } from "./state.ts";

/** A launched project's code comes with a proposal that the range touches, and that was not archived before it. */
export async function covers(
  { project: { root }, base, fork, head, changed }: Range,
  level: Level,
  code: readonly string[],
): Promise<Coverage> {
  if (!isLaunched((await diskAt(root, base, [PROJECT_FILE])).readText(`${root}/${PROJECT_FILE}`) ?? "")) {
    return { ok: true, message: say.notLaunched };
  }
  const folders = changed.flatMap((path) => new RegExp(`^(?:${ARCHIVE}|${CHANGES})/[^/]+/`).exec(path)?.[0] ?? []);
  const wanted = new Set(folders.map((folder) => `${folder}proposal.md`));
  const touched = (await committedFiles(root, head, [CHANGES])).filter(({ path }) => wanted.has(path));
  // An archived proposal is known by its text too, since moving it makes it no newer.
  const archived = new Set((await committedFiles(root, fork, [ARCHIVE])).flatMap(({ path, blob }) => [path, blob]));
  const fresh = touched.filter(({ path, blob }) => !archived.has(path) && !archived.has(blob)).map(({ path }) => path);
  if (!fresh[0]) {
    return {
      ok: false,
      message: say.uncovered(code, touched.map(({ path }) => path)),
      fix: say.addProposal,
    };
  }
  const disk = await diskAt(root, head, fresh.map(dirname));
  const proposal = fresh.find((path) => reaches(planState(disk, `${root}/${dirname(path)}`), level));
  return proposal ? { ok: true, message: coveredBy(proposal) } : { ok: false, ...say.unapproved(fresh[0]) };
}
