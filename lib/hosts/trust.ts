import { dirname } from "pathe";
import { sha256 } from "../core/digest.ts";
import { type Finding, finding } from "../core/fault.ts";
import { entriesOf, sortedJson, valueAt } from "../core/json.ts";
import { foldPath, pathWithin, realPath } from "../core/paths.ts";
import type { Project } from "../project/project.ts";
import { gitDirectoryOf } from "../project/root.ts";
import { WORK } from "../project/state.ts";
import { writableRoots } from "./codex_roots.ts";
import * as say from "./messages.ts";
import type { Entry, Settings } from "./settings.ts";
import { codexConfigs, hostHomes, settingsFiles, wiredFiles } from "./settings_files.ts";

/** A settings file of the host, by its path; empty when it is missing or cannot be parsed. */
type Read = (path: string) => Settings;

function samePath({ machine, root }: Project, one: string, other: string): boolean {
  const folded = (path: string): string => foldPath(machine.platform, realPath(machine, root, path));
  return folded(one) === folded(other);
}

function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}

/** The digest under which Codex remembers that a person approved this entry. */
async function approvalHash({ event, fields }: Entry): Promise<string> {
  const { matcher, type, command, timeout = 600, async = false, statusMessage } = fields;
  const hooks = [{ type, command, timeout, async, statusMessage }];
  return `sha256:${await sha256(sortedJson({ event_name: snakeCase(event), matcher, hooks }))}`;
}

/** Codex trusts a linked worktree when it trusts the main one. */
function trustedAs({ machine, root, worktree = root }: Project): string[] {
  const main = /^(.*)\/\.git\/worktrees\//.exec(gitDirectoryOf(machine, worktree))?.[1];
  return [root, worktree, ...main ? [main] : []];
}

/** Codex skips project hooks, without a word under `exec`, until both the project and each entry are trusted. */
export async function codexTrust(project: Project, entries: readonly Entry[], read: Read): Promise<Finding[]> {
  const homes = hostHomes(project.machine);
  const configs = codexConfigs(homes, project.root);
  const file = wiredFiles(homes, project.root).codex;
  const user = read(configs.user);
  const findings: Finding[] = [];

  const trusted = entriesOf(user.projects).some(([path, entry]) =>
    valueAt(entry, "trust_level") === "trusted" && trustedAs(project).some((root) => samePath(project, path, root))
  );
  if (!trusted) findings.push(finding("project_untrusted", say.codexUntrusted));

  const unapproved: string[] = [];
  const disabled: string[] = [];
  for (const entry of entries) {
    const suffix = `:${snakeCase(entry.event)}:${entry.position.join(":")}`;
    const state = entriesOf(valueAt(user, "hooks", "state"))
      .find(([key]) => key.endsWith(suffix) && samePath(project, key.slice(0, -suffix.length), file))?.[1];
    if (valueAt(state, "enabled") === false) disabled.push(entry.event);
    if (valueAt(state, "trusted_hash") !== await approvalHash(entry)) unapproved.push(entry.event);
  }
  if (unapproved.length > 0) findings.push(finding("hooks_unapproved", say.codexUnapproved(unapproved)));
  if (disabled.length > 0) findings.push(finding("switched_off", say.codexDisabled(configs.user, disabled)));

  const work = `${project.stateDir}/${WORK}`;
  const roots = writableRoots(read(configs.project)) ?? writableRoots(user) ?? [];
  if (!roots.some((root) => samePath(project, root, work)) || project.machine.disk.kind(work) === "missing") {
    findings.push(finding("writable_root_missing", say.codexRootMissing(work)));
  }
  return findings;
}

/** In Gemini CLI's list of folders, the longest rule that covers the project decides. */
export function geminiTrust({ machine, root }: Project, read: Read): Finding[] {
  const files = settingsFiles(machine, hostHomes(machine), root).filter(({ host }) => host === "gemini");
  const rules = files.filter(({ holds }) => holds === "trust").flatMap(({ path }) => entriesOf(read(path)));
  const [rule] = rules.filter(([path, level]) => {
    const folder = realPath(machine, root, level === "TRUST_PARENT" ? dirname(path) : path);
    return pathWithin(machine.platform, folder, root) !== undefined;
  }).sort(([one], [other]) => other.length - one.length);
  const trusted = (rule && rule[1] !== "DO_NOT_TRUST") || machine.env("GEMINI_CLI_TRUST_WORKSPACE") === "true" ||
    files.some(({ path }) => valueAt(read(path), "security", "folderTrust", "enabled") === false);
  return trusted ? [] : [finding("project_untrusted", say.geminiUntrusted)];
}
