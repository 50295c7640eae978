import { activeWaiver } from "../gate/approval/standing.ts";
import { checkAndRecord } from "../gate/check.ts";
import { chooseTask } from "../gate/tasks.ts";
import { CHECK_KINDS, type CheckKind } from "../model/evidence.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/evidence.ts";
import type { Project } from "../model/project.ts";
import type { Task } from "../model/task.ts";
import { runChecks } from "./check_progress.ts";
import type { Command, Invocation } from "./command.ts";
import { oneOf } from "./usage.ts";

/** Under a waiver the commit may come from a session with no task, so the worktree gets the evidence as well. */
async function ownersOf(project: Project, id: string | undefined): Promise<(Task | undefined)[]> {
  if (project.workflow !== "stages") return [undefined];
  if (!await activeWaiver(project)) return [await chooseTask(project, id)];
  try {
    return [await chooseTask(project, id), undefined];
  } catch (error) {
    if (id === undefined && error instanceof Fault) return [undefined];
    throw error;
  }
}

function kindsOf({ config }: Project, args: readonly string[]): CheckKind[] {
  const named = [...new Set(args.map((word) => oneOf("KIND", word, CHECK_KINDS)))];
  const kinds = named.length > 0 ? named : CHECK_KINDS.filter((kind) => config.checks[kind]);
  const unset = kinds.length === 0 ? "tests" : kinds.find((kind) => !config.checks[kind]);
  if (unset) throw new Fault("check_not_configured", say.notConfigured(unset), say.configure(unset));
  return kinds;
}

export const command: Command = {
  args: "[...kinds]",
  summary: say.checkSummary,
  options: { "--task <id>": say.taskOption },
  reports: true,
  examples: ["gatepost check", "gatepost check tests static_analysis"],
  async run(invocation: Invocation): Promise<number> {
    const id = invocation.value("task");
    const project = invocation.project(id === undefined ? undefined : "stages");
    const kinds = kindsOf(project, invocation.args);
    const owners = await ownersOf(project, id);
    const report = await runChecks(
      invocation,
      project.config.checks,
      kinds,
      (kind, check, show) => checkAndRecord(project, owners, kind, check, show),
    );
    invocation.report(report, []);
    return report.ok ? 0 : 1;
  },
};
