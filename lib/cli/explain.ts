import { callIn } from "../hook/call.ts";
import { objectionTo } from "../hook/verdict.ts";
import type { Effect } from "../model/effect.ts";
import type { ToolUse } from "../model/event.ts";
import * as say from "../model/messages/reports.ts";
import type { Project } from "../model/project.ts";
import { commandLine } from "../model/quote.ts";
import { refusalText } from "../model/refusal_text.ts";
import { callersOf } from "../state/attachments.ts";
import { findProject } from "../state/project.ts";
import { actionOf } from "../workflows/actions.ts";
import { subjectOf } from "../workflows/subject.ts";
import type { Command, Invocation } from "./command.ts";
import { required } from "./usage.ts";

function toolUse({ args, value, flag }: Invocation): ToolUse {
  const path = value("path");
  const dialect = flag("powershell") ? "powershell" : "bash";
  if (path !== undefined) {
    return { name: "Write", input: { file_path: required("--path", path) }, id: undefined, dialect };
  }
  const command = required("COMMAND", args.length > 1 ? commandLine(args) : args[0]);
  return { name: "Bash", input: { command }, id: undefined, dialect };
}

function described(project: Project, effect: Effect): { kind: Effect["kind"]; subject: string; action?: string } {
  const below = effect.kind === "write" && effect.reach === "tree" &&
    project.machine.disk.kind(effect.path) === "directory";
  return {
    kind: effect.kind,
    subject: below ? subjectOf(project, effect).replace(/\/?$/, "/**") : subjectOf(project, effect),
    action: actionOf(project, effect),
  };
}

export const command: Command = {
  args: "[...command]",
  summary: say.explainSummary,
  options: { "--path <file>": say.pathOption, "--powershell": say.powershellOption },
  reports: true,
  examples: ["gatepost explain 'sed -i s/a/b/ src/app.ts'", "gatepost explain --path docs/plan.md"],
  async run(invocation): Promise<number> {
    const { machine, language, report } = invocation;
    const { cwd } = machine;
    const tool = toolUse(invocation);
    const home = await findProject(machine, cwd);
    const call = await callIn(machine, home, cwd, tool);
    const session = home && (await callersOf(home, Deno.args)).at(-1);
    const objection = await objectionTo({ machine, project: home, search: "any" }, {
      session,
      cwd,
      tool,
      call,
      dryRun: true,
    });

    const project = objection?.project ?? home;
    const effects = project ? call.effects.map((effect) => described(project, effect)) : [];
    const reason = objection && refusalText(objection.refusal, language);
    const { code, missing, allowed } = objection?.refusal ?? {};
    report({
      verdict: objection ? "refuse" : "pass",
      workflow: project?.workflow,
      effects,
      code,
      missing,
      allowed,
      reason,
    }, [
      ...project ? [effects.length > 0 ? say.effects : say.onlyReads] : [],
      ...effects.map(({ kind, subject, action }) =>
        `  ${say.KINDS[kind][language]} ${subject}${action ? `  [${action}]` : ""}`
      ),
      ...objection ? [say.refuses(objection.project.workflow), reason ?? ""] : [say.passes(project?.workflow)],
    ]);
    return objection ? 2 : 0;
  },
};
