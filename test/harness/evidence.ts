import { loadEvidence, recordEvidence } from "../../lib/checks/record.ts";
import { ownerOf } from "../../lib/plans/flowguard/evidence.ts";

/** Runs a POSIX shell script in the scratch project, and throws if it fails. */
export async function shell(repo, script) {
  const { code, stdout, stderr } = await repo.run(["sh", "-ec", script]);
  if (code !== 0) throw new Error(`${script}: ${stderr}`);
  return stdout.trimEnd();
}

/** Records a row at the present content: by default, a pass of the tests by `gatepost check`. */
export function record(project, task, entry = {}) {
  const pass = { kind: "tests", producer: "gatepost:check", result: "pass", summary: "s", source: "-" };
  return recordEvidence(project, task && ownerOf(project, task), { ...pass, ...entry });
}

/** The state of one kind; for stale evidence the changed files; "unreadable" when there is no report. */
export async function standing(project, task, kind = "tests") {
  const report = await loadEvidence(project, task && ownerOf(project, task));
  return report.readable ? report.kinds[kind].changed ?? report.kinds[kind].state : "unreadable";
}
