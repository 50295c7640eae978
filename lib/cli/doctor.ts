import { type Finding, finding } from "../core/fault.ts";
import { joinText } from "../core/text.ts";
import { HOST_NAMES, type HostName } from "../hosts/adapter.ts";
import { gitHookFindings } from "../hosts/git_hooks.ts";
import { lastCalls } from "../hosts/heartbeat.ts";
import { inspectHost, type Inspection } from "../hosts/inspect.ts";
import { isInstalled } from "../hosts/installed.ts";
import * as say from "../hosts/messages.ts";
import { probe } from "../hosts/probe.ts";
import { WIRING } from "../hosts/wiring.ts";
import { WIRING_RECORD } from "../hosts/wiring_record.ts";
import type { Command, Invocation } from "../project/command.ts";
import { findProject, type Project, shownPath } from "../project/project.ts";
import { readStore } from "../project/store.ts";
import { projectFindings } from "./health.ts";
import { adviceLines } from "./wiring.ts";

interface HostReport extends Inspection {
  readonly host: HostName;
  readonly installed: boolean;
  /** Whether every wired command refused the trial write; nothing when there is none to run. */
  readonly refuses: boolean | undefined;
  readonly lastCall: string | undefined;
}

async function examine(project: Project, host: HostName, wasWired: boolean): Promise<HostReport> {
  const inspection = await inspectHost(project, host);
  const { through, file, commands, readable } = inspection;
  const installed = isInstalled(project.machine, host);
  // Without gatepost.yaml the wired command lets everything pass, and that has a finding of its own.
  const tried = project.configured ? commands : [];
  const failures = (await Promise.all(tried.map((command) => probe(project, host, command)))).flatMap((one) =>
    one ?? []
  );
  const unwired = wasWired
    ? [finding("wiring_removed", say.wiringRemoved(host, file))]
    : installed
    ? [finding("host_unwired", say.hostUnwired(host, WIRING[host].title), "warning")]
    : [];
  return {
    host,
    installed,
    ...inspection,
    refuses: tried.length > 0 ? failures.every(({ severity }) => severity !== "error") : undefined,
    lastCall: lastCalls(project)[host],
    findings: [...failures, ...inspection.findings, ...!through && readable ? unwired : []],
  };
}

function hostLine(project: Project, { host, through, file, refuses, lastCall }: HostReport): string {
  const wiring = through === "settings" ? say.wiredIn(shownPath(project, file)) : through ? say.byPlugin : say.notWired;
  const call = lastCall ? [say.lastCalled(lastCall.replace(/\.\d+Z$/, "Z"))] : through ? [say.neverCalled] : [];
  const parts = joinText([wiring, ...refuses ? [say.refusesTrial] : [], ...call], "; ");
  return `${WIRING[host].title.padEnd(12)} ${parts[project.language]}`;
}

async function run(invocation: Invocation): Promise<number> {
  const { machine } = invocation;
  // `invocation.project()` refuses a broken gatepost.yaml, which here is a finding.
  const project = await findProject(machine, machine.cwd) ?? invocation.project();
  const own = projectFindings(project);
  const usable = !own.some(({ code }) => code === "state_unwritable");
  const { hosts: recorded, gitHooks } = usable ? await readStore(project, WIRING_RECORD) : WIRING_RECORD.empty;
  if (gitHooks && project.worktree) own.push(...await gitHookFindings(project));
  const hosts = await Promise.all(HOST_NAMES.map((host) => examine(project, host, host in recorded)));
  // A hook that was wired by hand shows only through its calls.
  if (!hosts.some(({ through }) => through) && Object.keys(lastCalls(project)).length === 0) {
    own.push(finding("nothing_wired", say.nothingWired));
  }

  const findings: (Finding & { readonly host?: HostName })[] = [
    ...own,
    ...hosts.flatMap(({ host, findings }) => findings.map((one) => ({ host, ...one }))),
  ];
  const ok = findings.every(({ severity }) => severity !== "error");
  const { root, workflow, language } = project;
  const data = {
    ok,
    root,
    workflow,
    hosts: hosts.map(({ host, installed, through = null, file, commands, refuses = null, lastCall = null }) => (
      { host, installed, through, file, commands, refuses, lastCall }
    )),
    findings: findings.map((one) => ({ ...one, message: one.message[language], fix: one.fix[language] })),
  };
  invocation.report(data, [
    say.heading(root, workflow),
    ...hosts.filter((one) => one.installed || one.through || one.lastCall).map((one) => hostLine(project, one)),
    "",
    ...findings.map(({ severity, host, code, message, fix }) => {
      const label = invocation.paint(severity === "error" ? "red" : "yellow", severity.toUpperCase());
      return `${label} [${host ? `${host} ` : ""}${code}] ${adviceLines(project, message, fix)}`;
    }),
    ...findings.length === 0 ? [say.allWell] : [],
  ]);
  return ok ? 0 : 1;
}

export const command: Command = {
  args: "",
  summary: say.summary,
  options: {},
  reports: true,
  examples: ["gatepost doctor", "gatepost doctor --json"],
  run,
};
