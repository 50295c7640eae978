import { Fault, type Finding, finding } from "../core/fault.ts";
import { removeFile, replaceFile } from "../core/files.ts";
import { isSandboxed } from "../hosts/installed.ts";
import * as say from "../hosts/messages.ts";
import { guardFindings } from "../plans/openlogos/plans.ts";
import type { CheckKind } from "../project/checks_config.ts";
import type { Workflow } from "../project/config.ts";
import type { Project } from "../project/project.ts";
import { makeStateDir, WORK } from "../project/state.ts";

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
