import { dump } from "js-yaml";
import { basename } from "pathe";
import { scaffoldFiles } from "../documents/proposals/scaffold.ts";
import { detectChecks } from "../evidence/detect.ts";
import { CONFIG_FILE, WORKFLOWS } from "../model/config.ts";
import type { FileChange } from "../model/file_change.ts";
import * as say from "../model/messages/setup.ts";
import type { Project } from "../model/project.ts";
import { LOGOS_CONFIG } from "../state/project.ts";

function scalar(text: string): string {
  return dump(text, { lineWidth: -1 }).trimEnd();
}

function configText({ machine, root, workflow, language }: Project): string {
  const { checks, release } = detectChecks(machine.disk, root);
  const comment = (name: keyof typeof say.configComments): string => `# ${say.configComments[name][language]}`;
  const examples = { tests: "./run-tests.sh", static_analysis: "./lint.sh" };
  const sections = [
    [comment("head"), `workflow: ${workflow} # ${WORKFLOWS.join(" | ")}`],
    [
      comment("checks"),
      "checks:",
      ...Object.entries({ ...examples, ...checks })
        .map(([kind, run]) => `  ${kind in checks ? "" : "# "}${kind}: ${scalar(run)}`),
    ],
    release.length > 0
      ? [comment("release"), "commands:", "  release:", ...release.map((run) => `    - ${scalar(run)}`)]
      : [],
    [
      // Under `proposals` the project's locale goes on deciding.
      `${workflow === "stages" && language === "zh" ? "" : "# "}language: ${language} # en | zh`,
      ...workflow === "proposals" ? [`# require_plan: true ${comment("requirePlan")}`] : [],
      `# supervisor: true ${comment("supervisor")}`,
    ],
  ];
  return `${sections.filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** The files that a project needs for its workflow and does not have. */
export function starterFiles(project: Project): FileChange[] {
  const { machine, root, workflow, language } = project;
  const lacks = (name: string): boolean => machine.disk.kind(`${root}/${name}`) === "missing";
  const files = {
    ...lacks(CONFIG_FILE) && { [CONFIG_FILE]: configText(project) },
    ...workflow === "proposals" && lacks(LOGOS_CONFIG) && scaffoldFiles(basename(root), language),
  };
  return Object.entries(files).filter(([name]) => lacks(name))
    .map(([name, after]) => ({ path: `${root}/${name}`, before: undefined, after }));
}
