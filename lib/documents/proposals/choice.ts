import { Fault } from "../../model/fault.ts";
import * as say from "../../model/messages/proposals.ts";
import type { Project } from "../../model/project.ts";
import { commandLine } from "../../model/quote.ts";
import { readText } from "../../state/files.ts";
import { LOGOS_CONFIG } from "../../state/project.ts";
import type { Module } from "./modules.ts";

/** The text of `logos.config.json`, without which the folder is no OpenLogos project. */
export function requireLogosConfig({ root }: Project): string {
  const text = readText(`${root}/${LOGOS_CONFIG}`);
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
