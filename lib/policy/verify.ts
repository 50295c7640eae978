import { bringsWaiver, WAIVERS_PATH } from "../approvals/waiver.ts";
import type { Disk } from "../core/disk.ts";
import { Fault } from "../core/fault.ts";
import { changedSince, currentBranch, diskAt, forkPoint, type Range } from "../git/history.ts";
import { resolveRevision } from "../git/queries.ts";
import { type Coverage, coveredBy, type Level } from "../plans/source.ts";
import { type Config, CONFIG_FILE, workflowOf } from "../project/config.ts";
import { parseConfig } from "../project/config_file.ts";
import type { Project } from "../project/project.ts";
import { LOGOS_CONFIG } from "../project/root.ts";
import { evaluate, type Facts } from "./evaluate.ts";
import * as say from "./messages.ts";
import { classifyPath } from "./paths.ts";
import { plansOf, policyOf } from "./presets.ts";

export interface OpenRange extends Range {
  /** The base has no rules, so only the checks of HEAD apply. */
  readonly adopting: boolean;
}

export async function openRange(project: Project, revision: string): Promise<OpenRange> {
  const { root, machine: { env } } = project;
  const [base, head] = await Promise.all([revision, "HEAD"].map((name) => resolveRevision(root, `${name}^{commit}`)));
  if (!base || !head) {
    throw new Fault("unknown_revision", say.unknownRevision(base ? "HEAD" : revision), say.fetchHistory);
  }
  const fork = await forkPoint(root, base);
  if (!fork) throw new Fault("unknown_revision", say.noSharedHistory(revision), say.fetchHistory);
  const configOf = (disk: Disk): Config => parseConfig(disk.readText(`${root}/${CONFIG_FILE}`) ?? "");
  // Parsed even when it is not used: once merged, a broken file would close every gate.
  const proposed = configOf(await diskAt(root, head, [CONFIG_FILE]));
  const rules = await diskAt(root, base, [CONFIG_FILE, LOGOS_CONFIG]);
  const adopting = rules.list(root).length === 0;
  const config = adopting ? proposed : configOf(rules);
  const workflow = adopting ? "checks" : workflowOf(config, rules.kind(`${root}/${LOGOS_CONFIG}`) === "file");
  return {
    project: { ...project, config, workflow },
    base,
    fork,
    head,
    changed: await changedSince(root, fork),
    proposed,
    // A CI job checks out a commit, and names its branch in a variable.
    branch: await currentBranch(root) ?? env("GITHUB_HEAD_REF") ?? env("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"),
    adopting,
  };
}

async function coverageOf(range: Range, level: Level): Promise<Coverage> {
  const code = range.changed.filter((path) => classifyPath(range.project, path) === "code_write");
  const coverage = code.length > 0 ? await (await plansOf(range.project))?.covers(range, level, code) : undefined;
  if (!coverage) return { ok: true, message: say.noCode };
  return !coverage.ok && await bringsWaiver(range) ? { ok: true, message: coveredBy(WAIVERS_PATH) } : coverage;
}

/** Asks the `merge` gate about a range. `tell` hears how the plans stand, and `rerun` says whether the checks pass. */
export async function verifyRange(
  range: OpenRange,
  tell: (coverage: Coverage) => void,
  rerun: () => Promise<boolean>,
): Promise<boolean> {
  const policy = policyOf(range.project);
  if (!policy.plans) tell({ ok: true, message: range.adopting ? say.noPolicy : say.codeIsFree });
  const facts: Facts<boolean> = {
    async plan(level): Promise<boolean> {
      const coverage = await coverageOf(range, level);
      tell(coverage);
      return !coverage.ok;
    },
    checks: async () => !await rerun(),
    person: () => Promise.resolve(true),
  };
  let ok = true;
  for await (const _ of evaluate(policy, "merge", facts)) ok = false;
  return ok;
}
