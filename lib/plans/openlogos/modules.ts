import { Fault } from "../../core/fault.ts";
import { isRecord, itemsOf, valueAt } from "../../core/json.ts";
import { askToMend } from "../../core/messages.ts";
import { commandLine } from "../../core/words.ts";
import { parseYaml, yamlLine } from "../../core/yaml.ts";
import { wrongValue } from "../../project/messages.ts";
import type { Project } from "../../project/project.ts";
import { LOGOS_CONFIG } from "../../project/root.ts";
import { PROJECT_FILE } from "./location.ts";
import * as say from "./messages.ts";

const GUI_PRODUCTS: readonly unknown[] = ["web", "desktop", "mobile"];

export interface Module {
  readonly id: string;
  readonly launched: boolean;
  /** It existed before the method was taken up, so it has no reports to show at its launch. */
  readonly adopted: boolean;
  readonly gui: boolean;
  readonly skipPhases: readonly unknown[];
  readonly deploys: boolean;
  readonly smokeTested: boolean;
}

/** What Gatepost uses of `logos-project.yaml`. */
export interface ProjectFile {
  readonly modules: readonly Module[];
  readonly scenarios: readonly string[];
}

const INDEX = /^resource_index:.*(?:\r?\n(?:[ \t#-].*)?)*|^ {2}- path: .*\r?\n {4}desc: .*(?!.|\r?\n {3})/gm;

/**
 * The text with its index of resources blanked out, and all else where it was. OpenLogos's `sync` adds entries as text
 * before `conventions`, also under `resource_index: []` or another key, which leaves YAML that no parser takes.
 */
export function withoutIndex(text: string): string {
  return text.replace(INDEX, (entries) => entries.replace(/[^\r\n]/g, " "));
}

/**
 * An empty text is a project with no module. Whatever leaves a lifecycle in doubt is a `Fault` that names the line,
 * since guessing `initial` would switch the guard off. This runs on every gated write, so it builds no schema.
 */
export function parseProjectFile(text: string): ProjectFile {
  const wrong = (path: readonly (string | number)[], wanted: string): Fault =>
    new Fault(
      "config_invalid",
      wrongValue(PROJECT_FILE, yamlLine(withoutIndex(text), path), path.join("."), wanted),
      askToMend(PROJECT_FILE),
    );
  const file = parseYaml(PROJECT_FILE, withoutIndex(text)) ?? {};
  if (!isRecord(file)) throw wrong([], "<map>");
  if (!Array.isArray(file.modules ?? [])) throw wrong(["modules"], "<list>");

  const modules = itemsOf(file.modules).map((entry, index): Module => {
    if (!isRecord(entry)) throw wrong(["modules", index], "<map>");
    const lifecycle = entry.lifecycle ?? "initial";
    if (lifecycle !== "initial" && lifecycle !== "launched") {
      throw wrong(["modules", index, "lifecycle"], "initial | launched");
    }
    if (typeof (entry.id ?? "") === "object") throw wrong(["modules", index, "id"], "<text>");
    const id = String(entry.id ?? "core");
    const gate = valueAt(file.deployment_gates, id);
    const skipPhases = itemsOf(entry.skip_phases);
    const deploys = entry.deployment_required !== false && valueAt(gate, "deployment_required") !== false &&
      !skipPhases.includes("deployment");
    return {
      id,
      launched: lifecycle === "launched",
      adopted: entry.bootstrap === "adopted" || entry.bootstrap === "skipped",
      gui: GUI_PRODUCTS.includes(entry.product_type),
      skipPhases,
      deploys,
      smokeTested: deploys && valueAt(gate, "smoke_required") !== false,
    };
  });
  const scenarios = itemsOf(file.scenarios).map((entry) => valueAt(entry, "id") ?? null);
  return { modules, scenarios: scenarios.filter((id) => typeof id !== "object").map(String) };
}

/** The text of `logos.config.json`, without which the folder is no OpenLogos project. */
export function requireLogosConfig({ root, machine }: Project): string {
  const text = machine.disk.exactText(`${root}/${LOGOS_CONFIG}`);
  if (text === undefined) throw new Fault("no_logos_project", say.missingFile(LOGOS_CONFIG), say.startProposals);
  return text;
}

/** The module named `id`, or the only one. Otherwise a `Fault` whose fix is `retry` followed by a module's id. */
export function chooseModule(modules: readonly Module[], id: string | undefined, retry: readonly string[]): Module {
  const found = modules.find((module) => id === undefined ? modules.length === 1 : module.id === id);
  if (found) return found;
  const ids = modules.map((module) => module.id);
  if (ids.length === 0) throw new Fault("module_unknown", say.noModules, say.addModule);
  const fix = say.forExample(commandLine([...retry, ...ids.slice(0, 1)]));
  throw new Fault("module_unknown", id === undefined ? say.severalModules(ids) : say.unknownModule(id, ids), fix);
}
