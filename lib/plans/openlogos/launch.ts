import { parseTree } from "jsonc-parser";
import { Fault, unlessFault } from "../../core/fault.ts";
import { replaceFile } from "../../core/files.ts";
import { jsonObject } from "../../core/json.ts";
import { lineEnding } from "../../core/markdown.ts";
import { joinText, type Text } from "../../core/text.ts";
import { commandLine } from "../../core/words.ts";
import { yamlScalars } from "../../core/yaml.ts";
import { INSTRUCTIONS_FILE } from "../../hosts/registry.ts";
import type { Project } from "../../project/project.ts";
import { LOGOS_CONFIG } from "../../project/root.ts";
import { PROJECT_FILE, RESOURCES } from "./location.ts";
import * as say from "./messages.ts";
import { chooseModule, type Module, parseProjectFile, requireLogosConfig, withoutIndex } from "./modules.ts";

const INSTRUCTION_FILES = ["AGENTS.md", INSTRUCTIONS_FILE] as const;

const REPORTS: readonly { name: string; mustPass: boolean; needed(module: Module): boolean }[] = [
  { name: "acceptance-report.md", mustPass: true, needed: () => true },
  { name: "deployment-report.md", mustPass: false, needed: (module) => module.deploys },
  { name: "smoke-report.md", mustPass: true, needed: (module) => module.smokeTested },
];

export interface Launch {
  readonly module: string;
  readonly wasLaunched: boolean;
  /** Root-relative. */
  readonly changed: readonly string[];
}

function checkReports({ root, machine: { disk } }: Project, module: Module): void {
  const lacks = REPORTS.filter(({ needed }) => needed(module)).flatMap(({ name, mustPass }): Text[] => {
    const path = `${RESOURCES}/verify/${name}`;
    const text = disk.exactText(`${root}/${path}`);
    if (text === undefined) return [say.missingFile(path)];
    return mustPass && !/\bPASS\b/.test(text) ? [say.notPassed(path)] : [];
  });
  if (lacks.length === 0) return;
  const fix = say.supplyReports(commandLine(["gatepost", "launch", module.id]));
  throw new Fault("launch_not_ready", joinText([say.notReady(module.id), ...lacks], "\n  "), fix, 1);
}

/** The instruction files that exist, or else a new first one, with the rule stated in them. */
function instructionEdits({ root, language, machine: { disk } }: Project): (readonly [path: string, text: string])[] {
  const rule = say.instructions[language];
  const edits = INSTRUCTION_FILES.flatMap((path) => {
    const text = disk.exactText(`${root}/${path}`);
    return text === undefined ? [] : [[path, withInstructions(text, rule)] as const];
  });
  return edits.length > 0 ? edits : [[INSTRUCTION_FILES[0], withInstructions("", rule)]];
}

/** Marks a module as launched. Nothing is written until every edit is known. Call it under the project's lock. */
export function launchModule(project: Project, id: string | undefined): Launch {
  const { root, machine: { disk } } = project;
  const configText = requireLogosConfig(project);
  const config = jsonObject(configText);
  if (!config) throw new Fault("config_invalid", say.notJsonObject(LOGOS_CONFIG), say.mendJson);
  const projectText = disk.exactText(`${root}/${PROJECT_FILE}`) ?? "";
  const { modules } = parseProjectFile(projectText);
  const module = chooseModule(modules, id, ["gatepost", "launch"]);

  const edits: (readonly [path: string, text: string])[] = [];
  if (!module.launched) {
    // Old projects kept the lifecycle in the config, so their only module has been launched before.
    if (!module.adopted && !(config.lifecycle === "active" && modules.length === 1)) checkReports(project, module);
    const launched = withLaunchedModule(projectText, modules.indexOf(module));
    if (launched === undefined) throw new Fault("launch_not_editable", say.cannotEdit(module.id), say.launchByHand);
    // The lifecycle goes after the instructions, so that a launch which was cut short can be run again.
    edits.push(...instructionEdits(project), [PROJECT_FILE, launched]);
  }
  if ("lifecycle" in config) edits.push([LOGOS_CONFIG, withoutLifecycleKey(configText)]);
  const changes = edits.filter(([path, text]) => disk.exactText(`${root}/${path}`) !== text);
  for (const [path, text] of changes) replaceFile(`${root}/${path}`, text);
  return { module: module.id, wasLaunched: module.launched, changed: changes.map(([path]) => path) };
}

const [BEGIN, END] = ["<!-- gatepost:begin -->", "<!-- gatepost:end -->"];

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** The ways to set the lifecycle of the module at `index`. Which one fits depends on the file's style. */
function candidates(text: string, index: number): string[] {
  const own = yamlScalars(withoutIndex(text)).filter(({ path }) =>
    path.length === 3 && path[0] === "modules" && path[1] === index
  );
  const [key, value] = own.filter(({ path }) => path[2] === "lifecycle");
  if (value && value.end > value.start) return [splice(text, value.start, value.end, "launched")];
  if (key) {
    const afterColon = text.indexOf(":", key.end) + 1;
    return [splice(text, afterColon, afterColon, " launched")];
  }
  const [first] = own;
  if (!first) return [];
  const start = first.start - (/["']/.test(text.charAt(first.start - 1)) ? 1 : 0);
  const newLine = lineEnding(text) + " ".repeat(start - text.lastIndexOf("\n", start) - 1);
  const lineEnd = start + text.slice(start).search(/\r?\n|$/);
  return [
    splice(text, lineEnd, lineEnd, `${newLine}lifecycle: launched`),
    splice(text, start, start, `lifecycle: launched${newLine}`),
    splice(text, start, start, "lifecycle: launched, "),
  ];
}

/**
 * `logos-project.yaml` with the module at `index` launched and every other byte kept. Nothing when no edit in place
 * does just that, as when modules share their lifecycle through an alias.
 */
export function withLaunchedModule(text: string, index: number): string | undefined {
  const wanted = parseProjectFile(text).modules.map((module, at) =>
    at === index ? { ...module, launched: true } : module
  );
  return candidates(text, index).find((edited) =>
    unlessFault(() => JSON.stringify(parseProjectFile(edited).modules) === JSON.stringify(wanted))
  );
}

/** A valid `logos.config.json` without the `lifecycle` key of old projects. */
export function withoutLifecycleKey(text: string): string {
  // jsonc-parser's own removal joins the next key to the opening brace.
  const properties = parseTree(text.replace(/^\uFEFF/, " "))?.children ?? [];
  const index = properties.findIndex((property) => property.children?.[0]?.value === "lifecycle");
  const [before, own, after] = [properties[index - 1], properties[index], properties[index + 1]];
  if (!own) return text;
  if (after) return splice(text, own.offset, after.offset, "");
  return splice(text, before ? before.offset + before.length : own.offset, own.offset + own.length, "");
}

/** An instruction file with `rule` as our block, which replaces an earlier one or is added at the end. */
export function withInstructions(text: string, rule: string): string {
  const eol = lineEnding(text);
  const block = [BEGIN, "", ...rule.split("\n"), "", END].join(eol);
  const end = text.indexOf(END);
  const begin = end === -1 ? -1 : text.lastIndexOf(BEGIN, end);
  if (begin !== -1) return splice(text, begin, end + END.length, block);
  return text + (text === "" ? "" : text.endsWith("\n") ? eol : eol + eol) + block + eol;
}
