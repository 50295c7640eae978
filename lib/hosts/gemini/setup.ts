import { dirname } from "pathe";
import * as z from "zod/mini";
import { type Finding, finding, type Problem } from "../../core/fault.ts";
import { entriesOf, itemsOf, valueAt } from "../../core/json.ts";
import { pathWithin, realPath } from "../../core/paths.ts";
import { HOOKS_SCHEMA, keysSet, namesUs, schemaFlaw } from "../guarded.ts";
import * as say from "../messages.ts";
import { isWiredCommand } from "../settings.ts";
import { allButReads, type Examination, type Setup, supervisorEvents, toolEvents, usualEvents } from "../setup.ts";
import { gemini } from "./host.ts";

const SETTINGS = z.object({ hooks: HOOKS_SCHEMA });

/** Gemini CLI skips the hooks whose name or command is in this list. */
const DISABLED_LIST = ["hooksConfig", "disabled"] as const;

const EVENTS: Setup["events"] = [
  ...toolEvents(["BeforeTool", "AfterTool"], "*", allButReads(gemini)),
  ...usualEvents("SessionStart", "BeforeAgent", "AfterAgent"),
  // The automatic trigger fires before every model request, with nothing to compress.
  { event: "PreCompress", seconds: 30, matcher: "manual", supervisor: true },
  ...supervisorEvents("SessionEnd"),
];

const geminiUntrusted: Problem = {
  message: {
    en: "Gemini CLI does not trust this folder yet, so it skips the project's hooks.",
    zh: "Gemini CLI 尚未信任此目录，因此会跳过项目钩子。",
  },
  fix: {
    en: "Start `gemini` in the project's root and trust the folder.",
    zh: "请在项目根目录启动 `gemini` 并信任该目录。",
  },
};

/** In Gemini CLI's list of folders, the longest rule that covers the project decides. */
function isTrusted({ site, read }: Examination): boolean {
  const { machine, root } = site;
  const { settings = [], trust = [] } = gemini.files(site);
  const rules = trust.flatMap((path) => entriesOf(read(path)));
  const [rule] = rules.filter(([path, level]) => {
    const folder = realPath(machine, root, level === "TRUST_PARENT" ? dirname(path) : path);
    return pathWithin(machine.platform, folder, root) !== undefined;
  }).sort(([one], [other]) => other.length - one.length);
  return (rule && rule[1] !== "DO_NOT_TRUST") || machine.env("GEMINI_CLI_TRUST_WORKSPACE") === "true" ||
    settings.some((path) => valueAt(read(path), "security", "folderTrust", "enabled") === false);
}

function diagnose(examination: Examination): Finding[] {
  const { site, through, read } = examination;
  const lists = (gemini.files(site).settings ?? [])
    .filter((path) => itemsOf(valueAt(read(path), ...DISABLED_LIST)).some(isWiredCommand));
  return [
    ...lists.map((path) => finding("switched_off", say.switchedOff(path, DISABLED_LIST.join(".")))),
    ...through === "settings" && !isTrusted(examination) ? [finding("project_untrusted", geminiUntrusted)] : [],
  ];
}

export const setup: Setup = {
  windowsShell: "powershell",
  second: 1000,
  events: EVENTS,
  switches: [{ key: ["hooksConfig", "enabled"], off: false }],
  // Gemini CLI strips comments, but no BOM.
  flaw: (_path, text, settings) => text.startsWith("\uFEFF") ? say.notPlainJson : schemaFlaw(SETTINGS, settings),
  guarded: (settings) => [
    ...keysSet(settings, ["security", "folderTrust"], ["admin", "extensions"]),
    ...itemsOf(valueAt(settings, ...DISABLED_LIST)).filter(namesUs),
    ...itemsOf(valueAt(settings, "extensions", "disabled")).filter(namesUs).map((name) => ({ extension: name })),
  ],
  diagnose,
  plugin: ({ about, hooks }) => ({
    "gemini/gemini-extension.json": about,
    "gemini/hooks/hooks.json": hooks(),
  }),
};
