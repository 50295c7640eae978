import { HOST_NAMES, type HostName } from "../hosts/adapter.ts";
import { planGitHooks } from "../hosts/git_hooks.ts";
import { forgetCalls } from "../hosts/heartbeat.ts";
import * as say from "../hosts/messages.ts";
import { planWiring } from "../hosts/plan.ts";
import { saveWiring, withWiringLock } from "../hosts/wiring_record.ts";
import type { Command, Invocation } from "../project/command.ts";
import { openProject, type Project } from "../project/project.ts";
import { findRoot } from "../project/root.ts";
import { carryOut, namedFolder, namedHosts, reportFaults } from "./wiring.ts";

async function unwire(invocation: Invocation, project: Project, named: HostName[] | undefined): Promise<number> {
  const wiring = await planWiring(project, "remove", named ?? HOST_NAMES);
  const git = !named && project.worktree ? await planGitHooks(project, "remove") : { changes: [], notes: [] };
  const changes = [...wiring.changes, ...git.changes];

  carryOut(invocation, project, changes);
  if (!invocation.flag("dry-run")) {
    await saveWiring(project, { ...wiring.record, ...!named && { gitHooks: false } });
    for (const host of wiring.done) forgetCalls(project, host);
    const kept = changes.length > 0 && !named ? [say.keptAfterUninstall(project.stateDir)] : [];
    for (const note of [...wiring.notes, ...git.notes, ...kept]) invocation.say(note[project.language]);
  }
  return reportFaults(project, wiring.faults);
}

async function run(invocation: Invocation): Promise<number> {
  const { machine } = invocation;
  const named = namedHosts(invocation);
  const folder = namedFolder(invocation);
  // A broken or deleted gatepost.yaml must not stand in the way of leaving.
  const project = await openProject(machine, findRoot(machine, folder, "any") ?? folder);
  const work = (): Promise<number> => unwire(invocation, project, named);
  return await (invocation.flag("dry-run") ? work() : withWiringLock(project, work));
}

export const command: Command = {
  args: "[dir]",
  summary: say.uninstallSummary,
  options: { "--host <names>": say.onlyHostOption, "--dry-run": say.dryRunOption },
  reports: false,
  examples: ["gatepost uninstall", "gatepost uninstall --host gemini --dry-run"],
  run,
};
