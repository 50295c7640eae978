import { sha256 } from "../../core/digest.ts";
import { type Finding, finding, type Problem } from "../../core/fault.ts";
import { entriesOf, sortedJson, valueAt } from "../../core/json.ts";
import { foldPath, realPath } from "../../core/paths.ts";
import { listed, printable } from "../../core/text.ts";
import type { Project } from "../../project/project.ts";
import { mainRootOf } from "../../project/root.ts";
import { WORK } from "../../project/state.ts";
import * as say from "../messages.ts";
import type { Entry } from "../settings.ts";
import type { Examination } from "../setup.ts";
import { codex, codexConfigs } from "./host.ts";
import { writableRoots } from "./roots.ts";

const codexUntrusted: Problem = {
  message: {
    en: "Codex does not trust this project yet, so it skips the project's hooks.",
    zh: "Codex 尚未信任本项目，因此会跳过项目钩子。",
  },
  fix: { en: "Start `codex` here and trust the folder.", zh: "请在此启动 `codex` 并信任该目录。" },
};

const codexUnapproved = (events: readonly string[]): Problem => ({
  message: {
    en: `Codex has no approval for these hooks, and \`codex exec\` skips them silently: ${listed(events, 12)}.`,
    zh: `以下钩子尚未在 Codex 中获得批准，\`codex exec\` 会静默跳过它们：${listed(events, 12)}。`,
  },
  fix: { en: "Start `codex` here and approve the hooks that it lists.", zh: "请在此启动 `codex` 并批准它列出的钩子。" },
});

const codexRootMissing = (folder: string): Problem => ({
  message: {
    en: `Codex's sandbox cannot write ${printable(folder)}, so an agent's task, stage and check would fail.`,
    zh: `Codex 沙箱无法写入 ${printable(folder)}，智能体运行 task、stage 和 check 会失败。`,
  },
  fix: say.rewire("codex"),
});

const codexPluginUnheard: Problem = {
  message: {
    en: "Codex skips a plugin's hooks until they are trusted. That trust is not checked here, and it has never called.",
    zh: "插件的钩子在获得信任之前会被 Codex 跳过。此处无法检查该信任，且它从未调用过。",
  },
  fix: {
    en: "Start `codex` here, approve the hooks that it lists and give it a prompt. Then run: gatepost doctor",
    zh: "请在此启动 `codex`，批准它列出的钩子并发送一条提示，然后运行：gatepost doctor",
  },
};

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

/** Codex skips project hooks, without a word under `exec`, until both the project and each entry are trusted. */
export async function codexTrust(
  { project, site, through, hasCalled, entries, read }: Examination,
): Promise<Finding[]> {
  if (through === "plugin") {
    return hasCalled ? [] : [finding("plugin_trust_unchecked", codexPluginUnheard, "warning")];
  }
  const configs = codexConfigs(site);
  // A linked worktree that has a `.codex` folder gets the main one's trust and hooks.
  const { root, worktree = root } = project;
  const file = codex.wired({ ...site, root: mainRootOf(project) });
  const trustedAs = [root, worktree, mainRootOf({ ...project, root: worktree })];
  const user = read(configs.user);
  const findings: Finding[] = [];

  const trusted = entriesOf(user.projects).some(([path, entry]) =>
    valueAt(entry, "trust_level") === "trusted" && trustedAs.some((folder) => samePath(project, path, folder))
  );
  if (!trusted) findings.push(finding("project_untrusted", codexUntrusted));

  const unapproved: string[] = [];
  const disabled: string[] = [];
  for (const entry of entries) {
    const suffix = `:${snakeCase(entry.event)}:${entry.position.join(":")}`;
    const state = entriesOf(valueAt(user, "hooks", "state"))
      .find(([key]) => key.endsWith(suffix) && samePath(project, key.slice(0, -suffix.length), file))?.[1];
    if (valueAt(state, "enabled") === false) disabled.push(entry.event);
    if (valueAt(state, "trusted_hash") !== await approvalHash(entry)) unapproved.push(entry.event);
  }
  if (unapproved.length > 0) findings.push(finding("hooks_unapproved", codexUnapproved(unapproved)));
  if (disabled.length > 0) {
    findings.push(
      finding("switched_off", say.switchedOff(configs.user, `hooks.state: enabled = false (${listed(disabled, 12)})`)),
    );
  }

  const work = `${project.stateDir}/${WORK}`;
  const roots = writableRoots(read(configs.project)) ?? writableRoots(user) ?? [];
  if (!roots.some((root) => samePath(project, root, work)) || project.machine.disk.kind(work) === "missing") {
    findings.push(finding("writable_root_missing", codexRootMissing(work)));
  }
  return findings;
}
