import { Fault, type Finding, finding } from "../core/fault.ts";
import { removeFile, replaceFile } from "../core/files.ts";
import { isSandboxed } from "../hosts/installed.ts";
import * as say from "../hosts/messages.ts";
import { plansOf, policyOf } from "../policy/presets.ts";
import type { Project } from "../project/project.ts";
import { makeStateDir, WORK } from "../project/state.ts";

export function checkFindings(project: Project): Finding[] {
  const missing = policyOf(project).expects.filter((kind) => !project.config.checks[kind]);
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
export async function projectFindings(project: Project): Promise<Finding[]> {
  const { broken, configured } = project;
  const config = broken
    ? [finding("config_invalid", { message: broken.text, fix: broken.fix ?? say.makeReadable })]
    : configured
    ? checkFindings(project)
    : [finding("config_missing", say.configMissing)];
  return [...config, ...(await plansOf(project))?.findings?.(project) ?? [], ...stateFindings(project)];
}
