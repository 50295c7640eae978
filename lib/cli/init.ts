import { Fault } from "../core/fault.ts";
import { realPath } from "../core/paths.ts";
import { oneOf } from "../core/usage.ts";
import { commandLine } from "../core/words.ts";
import { HOST_NAMES, type HostName } from "../hosts/adapter.ts";
import { planGitHooks } from "../hosts/git_hooks.ts";
import { inspectHost } from "../hosts/inspect.ts";
import { isInstalled } from "../hosts/installed.ts";
import * as say from "../hosts/messages.ts";
import { planWiring, type WiringPlan } from "../hosts/plan.ts";
import { WIRING } from "../hosts/wiring.ts";
import { saveWiring, WIRING_RECORD, withWiringLock } from "../hosts/wiring_record.ts";
import { importStages } from "../plans/flowguard/board.ts";
import { hasChineseStages } from "../plans/flowguard/discovery.ts";
import type { Command, Invocation } from "../project/command.ts";
import { WORKFLOWS } from "../project/config.ts";
import { openProject, type Project } from "../project/project.ts";
import { findRoot, LEGACY_STATE, worktreeOf } from "../project/root.ts";
import { withLock } from "../project/state.ts";
import { readStore } from "../project/store.ts";
import { checkFindings } from "./health.ts";
import { exampleRefusal, starterFiles } from "./starter.ts";
import { adviceLines, carryOut, namedFolder, namedHosts, reportFaults } from "./wiring.ts";

/** The project as it will be once `gatepost.yaml` exists. */
async function plannedProject(invocation: Invocation): Promise<Project> {
  const { machine } = invocation;
  const given = invocation.value("workflow");
  const wanted = given === undefined ? undefined : oneOf("--workflow", given, WORKFLOWS);
  const folder = namedFolder(invocation);
  // A repository inside another project becomes a project of its own when a person runs `init` in it.
  const [root = folder] = [findRoot(machine, folder, "any") ?? [], worktreeOf(machine, folder) ?? []].flat()
    .sort((one, other) => other.length - one.length);
  const project = await openProject(machine, root);
  if (project.broken) throw project.broken;
  if (project.root === realPath(machine, machine.cwd, machine.home)) {
    throw new Fault("no_project", say.homeIsNoProject(project.root), say.chooseProject);
  }
  const workflow = wanted ?? project.workflow;
  if (project.configured && workflow !== project.workflow) {
    throw new Fault("wrong_workflow", say.workflowIsSet(project.workflow), say.setWorkflow(workflow));
  }
  const isLegacy = machine.disk.kind(`${project.root}/${LEGACY_STATE}`) !== "missing";
  if (!project.worktree && (invocation.flag("git-hooks") || (workflow !== "proposals" && !isLegacy))) {
    throw new Fault(
      "no_project",
      say.notRepository(project.root),
      say.runFirst(commandLine(["git", "init", project.root])),
    );
  }
  const isChinese = !project.configured && workflow === "stages" && hasChineseStages(machine.disk, project.root);
  return { ...project, workflow, language: isChinese ? "zh" : project.language };
}

async function usualHosts(project: Project): Promise<HostName[]> {
  const { hosts } = await readStore(project, WIRING_RECORD);
  return HOST_NAMES.filter((host) => hosts[host] || isInstalled(project.machine, host));
}

async function tellOutcome(invocation: Invocation, project: Project, hosts: readonly HostName[]): Promise<void> {
  const { language, root, workflow } = project;
  const titles = hosts.map((host) => WIRING[host].title);
  if (hosts.length > 0) invocation.say(say.guarding(root, workflow, titles)[language]);

  const example = await exampleRefusal(project);
  if (example) {
    invocation.say(`\n${say.example(example.command)[language]}`);
    invocation.say(invocation.paint("dim", example.text.replace(/^/gm, "  ")));
  }

  const findings = checkFindings(project);
  for (const host of hosts) findings.push(...(await inspectHost(project, host)).findings);
  const steps = findings.map(({ message, fix }) => adviceLines(project, message, fix));
  invocation.say(`\n${invocation.paint("bold", say.stepsLeft[language])}`);
  for (const step of [...steps, (hosts.length > 0 ? say.restart : say.noHost)[language].replaceAll("\n", "\n  ")]) {
    invocation.say(`- ${step}`);
  }
}

/** Plans the changes from the files as they are now, and makes or prints them. */
async function wire(
  invocation: Invocation,
  named: HostName[] | undefined,
): Promise<WiringPlan & { hosts: HostName[] }> {
  const planned = await plannedProject(invocation);
  const hosts = named ?? await usualHosts(planned);
  const wiring = await planWiring(planned, "install", hosts);
  const gitHooks = invocation.flag("git-hooks");
  const git = gitHooks ? await planGitHooks(planned, "install") : { changes: [], notes: [] };
  const change = (): void =>
    carryOut(invocation, planned, [...starterFiles(planned), ...wiring.changes, ...git.changes]);
  if (invocation.flag("dry-run")) change();
  else {
    // Taking the lock also creates the work folder, which Codex's sandbox can open only if it exists.
    await withLock(planned, async () => {
      await saveWiring(planned, { ...wiring.record, ...gitHooks && { gitHooks } });
      change();
    });
  }
  return { ...wiring, hosts, notes: [...wiring.notes, ...git.notes] };
}

async function run(invocation: Invocation): Promise<number> {
  const named = namedHosts(invocation);
  const planned = await plannedProject(invocation);
  if (invocation.flag("dry-run")) return reportFaults(planned, (await wire(invocation, named)).faults);

  const { hosts, ...wiring } = await withWiringLock(planned, () => wire(invocation, named));
  for (const note of wiring.notes) invocation.say(note[planned.language]);
  const project = await openProject(planned.machine, planned.root);
  const faults = [...wiring.faults];
  try {
    await importStages(project, "worktree");
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    faults.push(error);
  }
  if (hosts.length === 0 || wiring.done.length > 0) await tellOutcome(invocation, project, wiring.done);
  return reportFaults(project, faults);
}

export const command: Command = {
  args: "[dir]",
  summary: say.initSummary,
  options: {
    "--workflow <name>": say.workflowOption,
    "--host <names>": say.hostOption,
    "--git-hooks": say.gitHooksOption,
    "--dry-run": say.dryRunOption,
  },
  reports: false,
  examples: [
    "gatepost init",
    "gatepost init ../shop --workflow checks --host claude,codex --git-hooks",
    "gatepost init --dry-run",
  ],
  run,
};
