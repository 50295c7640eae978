import { ARCHIVE, CHANGES, PROJECT_FILE } from "../documents/proposals/location.ts";
import { isLaunched } from "../documents/proposals/state.ts";
import { intactSeal } from "../documents/stages/fingerprint.ts";
import { FEATURES_FOLDER, PROJECT_FOLDER, stageAt, WAIVERS_PATH } from "../documents/stages/location.ts";
import { soundDocument } from "../documents/stages/metadata.ts";
import { readStages } from "../documents/stages/statuses.ts";
import { blobTexts, committedFiles } from "../git/committed.ts";
import { resolveRevision } from "../git/queries.ts";
import { changedSince, forkPoint } from "../git/range.ts";
import { CONFIG_FILE, DEFAULT_CONFIG } from "../model/config.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/verify.ts";
import type { Project } from "../model/project.ts";
import { isSatisfied, STAGES_NEEDED, type StageState } from "../model/stage.ts";
import type { Text } from "../model/text.ts";
import { parseConfig } from "../state/config.ts";
import { LOGOS_CONFIG } from "../state/project.ts";
import { classifyPath } from "../workflows/paths.ts";

/** The commits from where HEAD left its base, up to HEAD. */
export interface Range {
  readonly base: string;
  readonly head: string;
  readonly fork: string;
  /** The project under the base commit's rules, which the range therefore cannot weaken. */
  readonly policy: Project;
  /** The base has no rules, so only the checks of HEAD apply. */
  readonly adopting: boolean;
}

export type PlanFinding = { readonly ok: true; readonly message: Text } | {
  readonly ok: false;
  readonly message: Text;
  readonly fix: Text;
};

/** The committed text of the files at or below some root-relative paths. */
async function textsAt({ root }: Project, commit: string, paths: readonly string[]): Promise<Map<string, string>> {
  const files = await committedFiles(root, commit, paths);
  const texts = await blobTexts(root, files);
  return new Map(files.map(({ path }, index) => [path, texts[index] ?? ""]));
}

export async function openRange(project: Project, revision: string): Promise<Range> {
  const { root } = project;
  const [base, head] = await Promise.all([revision, "HEAD"].map((name) => resolveRevision(root, `${name}^{commit}`)));
  if (!base || !head) {
    throw new Fault("unknown_revision", say.unknownRevision(base ? "HEAD" : revision), say.fetchHistory);
  }
  const fork = await forkPoint(root, base);
  if (!fork) throw new Fault("unknown_revision", say.noSharedHistory(revision), say.fetchHistory);

  const configOf = (files: Map<string, string>): Project["config"] => {
    const text = files.get(CONFIG_FILE);
    return text === undefined ? DEFAULT_CONFIG : parseConfig(text);
  };
  // Parsed even when it is not used: once merged, a broken file would close every gate.
  const proposed = configOf(await textsAt(project, head, [CONFIG_FILE]));
  const rules = await textsAt(project, base, [CONFIG_FILE, LOGOS_CONFIG]);
  const adopting = rules.size === 0;
  const config = adopting ? proposed : configOf(rules);
  const workflow = adopting ? "checks" : config.workflow ?? (rules.has(LOGOS_CONFIG) ? "proposals" : "stages");
  return { base, head, fork, adopting, policy: { ...project, config, workflow } };
}

async function bringsWaiver({ policy, fork, head }: Range): Promise<boolean> {
  const [before = [], after = []] = await Promise.all([fork, head].map(async (commit) => {
    const text = (await textsAt(policy, commit, [WAIVERS_PATH])).get(WAIVERS_PATH) ?? "";
    // A row is known by its time, so realigning the table or rewording a reason adds none.
    return Array.from(text.matchAll(/^\| *(\d{4}-[^ |]+) *\|/gm), ([, time]) => time);
  }));
  return after.some((time) => !before.includes(time));
}

async function proposalFinding(
  { policy, fork, head }: Range,
  changed: readonly string[],
  code: string[],
): Promise<PlanFinding> {
  const folders = changed.flatMap((path) => new RegExp(`^(?:${ARCHIVE}|${CHANGES})/[^/]+/`).exec(path)?.[0] ?? []);
  const wanted = new Set(folders.map((folder) => `${folder}proposal.md`));
  const touched = (await committedFiles(policy.root, head, [CHANGES])).filter(({ path }) => wanted.has(path));
  // An archived proposal is known by its text too, since moving it makes it no newer.
  const archived = new Set(
    (await committedFiles(policy.root, fork, [ARCHIVE])).flatMap(({ path, blob }) => [path, blob]),
  );
  const proposal = touched.find(({ path, blob }) => !archived.has(path) && !archived.has(blob));
  return proposal
    ? { ok: true, message: say.coveredBy(proposal.path) }
    : { ok: false, message: say.noProposal(code, touched.map(({ path }) => path)), fix: say.addProposal };
}

/**
 * Whether the fork point held an approval of each of a task's own documents as they now read. The shared ones are
 * left out: other tasks change those, and renewing this one after them is no new work.
 */
async function finishedBefore(
  { policy, fork }: Range,
  id: string,
  board: readonly StageState[],
  texts: ReadonlyMap<string, string>,
): Promise<boolean> {
  const earlier = await textsAt(policy, fork, [`${FEATURES_FOLDER}/${id}`]);
  for (const { path } of board.filter(({ path }) => stageAt(path)?.taskId)) {
    const [before, after] = [earlier, texts].map((files) => soundDocument(path, files.get(path)));
    if (!before || before.fields.content !== after?.fields.content || !await intactSeal(before)) return false;
  }
  return true;
}

async function taskFinding(range: Range, changed: readonly string[], code: string[]): Promise<PlanFinding> {
  const { policy, head } = range;
  const open: string[] = [];
  const finished: string[] = [];
  for (const id of new Set(changed.flatMap((path) => stageAt(path)?.taskId ?? []))) {
    const texts = await textsAt(policy, head, [`${FEATURES_FOLDER}/${id}`, PROJECT_FOLDER]);
    try {
      const board = await readStages((path) => texts.get(path), id, STAGES_NEEDED.git_commit);
      const lacking = board.filter(({ status }) => !isSatisfied(status));
      if (lacking.length > 0) open.push(`${id}: ${lacking.map((stage) => stage.id.slice(0, 2)).join(" ")}`);
      else if (await finishedBefore(range, id, board, texts)) finished.push(id);
      else return { ok: true, message: say.coveredBy(`${FEATURES_FOLDER}/${id}`) };
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      open.push(`${id}: ${error.text[policy.language]}`);
    }
  }
  return { ok: false, message: say.noTask(code, open, finished), fix: finished.length > 0 ? say.newTask : say.addTask };
}

/** Whether the code that the range changes comes with what its workflow asks for. */
export async function planFinding(range: Range): Promise<PlanFinding> {
  const { policy, base, fork, adopting } = range;
  const { workflow, root } = policy;
  if (adopting) return { ok: true, message: say.noPolicy };
  const modules = workflow === "proposals"
    ? (await textsAt(policy, base, [PROJECT_FILE])).get(PROJECT_FILE)
    : undefined;
  if (workflow === "checks" || (workflow === "proposals" && !(modules && isLaunched(modules)))) {
    return { ok: true, message: say.codeIsFree };
  }
  const changed = await changedSince(root, fork);
  const code = changed.filter((path) => classifyPath(policy, path) === "code_write");
  if (code.length === 0) return { ok: true, message: say.noCode };
  const finding = await (workflow === "proposals" ? proposalFinding : taskFinding)(range, changed, code);
  return !finding.ok && await bringsWaiver(range) ? { ok: true, message: say.coveredBy(WAIVERS_PATH) } : finding;
}
