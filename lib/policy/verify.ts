import { bringsWaiver } from "../approvals/waiver.ts";
import { Fault } from "../core/fault.ts";
import type { Text } from "../core/text.ts";
import { blobTexts, changedSince, committedFiles, forkPoint } from "../git/history.ts";
import { resolveRevision } from "../git/queries.ts";
import { WAIVERS_PATH } from "../plans/flowguard/documents/stage.ts";
import { coveredBy } from "../plans/flowguard/messages.ts";
import { taskFinding } from "../plans/flowguard/range.ts";
import { PROJECT_FILE } from "../plans/openlogos/location.ts";
import { proposalFinding } from "../plans/openlogos/range.ts";
import { isLaunched } from "../plans/openlogos/state.ts";
import { CONFIG_FILE, DEFAULT_CONFIG } from "../project/config.ts";
import { parseConfig } from "../project/config_file.ts";
import type { Project } from "../project/project.ts";
import { LOGOS_CONFIG } from "../project/root.ts";
import * as say from "./messages.ts";
import { classifyPath } from "./paths.ts";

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
export async function textsAt(
  { root }: Project,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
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
  return !finding.ok && await bringsWaiver(range) ? { ok: true, message: coveredBy(WAIVERS_PATH) } : finding;
}
