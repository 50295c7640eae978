import { readGuard } from "../documents/proposals/guard.ts";
import { GUARD_FILE, proposalPath } from "../documents/proposals/location.ts";
import { isSandboxed } from "../hosts/installed.ts";
import type { Workflow } from "../model/config.ts";
import type { CheckKind } from "../model/evidence.ts";
import { Fault } from "../model/fault.ts";
import { type Finding, finding } from "../model/finding.ts";
import * as say from "../model/messages/doctor.ts";
import type { Project } from "../model/project.ts";
import { commandLine } from "../model/quote.ts";
import { removeFile, replaceFile } from "../state/files.ts";
import { makeStateDir, WORK } from "../state/location.ts";

/** The checks that a workflow is not much use without. */
const EXPECTED: Readonly<Record<Workflow, readonly CheckKind[]>> = {
  stages: ["tests", "static_analysis"],
  checks: ["tests"],
  proposals: [],
};

export function checkFindings({ workflow, config }: Project): Finding[] {
  const missing = EXPECTED[workflow].filter((kind) => !config.checks[kind]);
  return missing.length > 0 ? [finding("checks_unconfigured", say.checksMissing(missing))] : [];
}

/** Tries a write, as permissions alone do not show a full or read-only disk. */
function stateFindings(project: Project): Finding[] {
  try {
    for (const folder of isSandboxed(project.machine) ? [WORK] : [WORK, "."]) {
      const path = `${makeStateDir(project, folder)}/.trial`;
      replaceFile(path, "\n", 0o600);
      removeFile(path);
    }
    return [];
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return [finding("state_unwritable", say.stateUnwritable(error.text))];
  }
}

/** The guard file counts by existing, so a damaged or stale one shows only as a gate that never closes. */
function guardFindings({ workflow, machine: { disk }, root }: Project): Finding[] {
  const guard = workflow === "proposals" ? readGuard(disk, root) : undefined;
  if (!guard || (guard.slug !== undefined && disk.kind(`${root}/${proposalPath(guard.slug)}`) !== "missing")) return [];
  const advice = say.guardInvalid(GUARD_FILE, guard.parsable, commandLine(["rm", `${root}/${GUARD_FILE}`]));
  return [finding("guard_invalid", advice, "warning")];
}

/** What is wrong with the project itself, whichever host calls. */
export function projectFindings(project: Project): Finding[] {
  const { broken, configured } = project;
  const config = broken
    ? [finding("config_invalid", { message: broken.text, fix: broken.fix ?? say.makeReadable })]
    : configured
    ? checkFindings(project)
    : [finding("config_missing", say.configMissing)];
  return [...config, ...guardFindings(project), ...stateFindings(project)];
}
