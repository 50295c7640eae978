import type { Workflow } from "../model/config.ts";
import { Fault } from "../model/fault.ts";
import type { Machine } from "../model/machine.ts";
import * as say from "../model/messages/config.ts";
import type { Project } from "../model/project.ts";
import { printableJson, type Text } from "../model/text.ts";
import { emit } from "../state/stdio.ts";
import type { Arguments } from "./arguments.ts";
import type { Colour, Invocation } from "./command.ts";

const COLOURS: Readonly<Record<Colour, number>> = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

export function makeInvocation(machine: Machine, project: Project | undefined, parsed: Arguments): Invocation {
  const language = project?.language ?? "en";
  const json = parsed.flag("json");
  const coloured = !json && Deno.stdout.isTerminal() && !machine.env("NO_COLOR");
  const print = (text: Text | string): void =>
    emit(json ? Deno.stderr : Deno.stdout, `${typeof text === "string" ? text : text[language]}\n`);
  return {
    ...parsed,
    machine,
    language,
    project(workflow?: Workflow): Project {
      if (!project) throw new Fault("no_project", say.noProject(machine.cwd), say.startProject);
      if (project.broken) throw project.broken;
      if (workflow && workflow !== project.workflow) {
        throw new Fault("wrong_workflow", say.otherWorkflow(workflow, project.workflow), say.seeStatus);
      }
      return project;
    },
    say: print,
    report: (data, lines) => json ? emit(Deno.stdout, `${printableJson(data)}\n`) : lines.forEach(print),
    paint: (colour, text) => coloured ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text,
  };
}
