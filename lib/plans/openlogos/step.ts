import { type Disk, filesUnder } from "../../core/disk.ts";
import { isPrototype, PLAN_APPROVED, PROJECT_FILE, proposalPath, RESOURCES } from "./location.ts";
import { parseProjectFile } from "./modules.ts";
import { parseProposal, type Proposal } from "./proposal.ts";
import { readGuard } from "./state.ts";
import { isRealItem, parseTasks, type TaskItem, type TaskList } from "./tasks.ts";

/** Where a change proposal stands. It is derived from the proposal's files, never stored. */
export type Step =
  | "writing"
  | "ready-to-delta"
  | "delta-writing"
  | "ready-to-merge"
  | "merge-generated"
  | "spec-complete-required"
  | "test-id-required"
  | "ready-to-implement"
  | "coding"
  | "ready-to-verify"
  | "verify-failed"
  | "verify-passed"
  | "ready-to-deploy"
  | "deploy-done"
  | "ready-to-smoke"
  | "smoke-failed"
  | "smoke-passed";

const MERGEABLE = /^(?:prd|api|database|scenario|test|decisions|spec|skills)\//;

/** Whether the proposal's folder holds any of these marker files. */
type Marked = (...markers: string[]) => boolean;

function allChecked(items: readonly TaskItem[] = []): boolean {
  return items.length > 0 && items.every((item) => item.checked);
}

/** `UT-S01-02` is an id; `UT-S01-xx` and `UT-S01-*` only stand for one. */
function hasTestId(text: string): boolean {
  return (text.match(/\b(?:UT|ST|SMOKE)-[A-Za-z0-9][\w*?-]*/g) ?? []).some((id) =>
    !/[*?]|-(?:xx|nn|tbd|todo|)$/i.test(id)
  );
}

function hasGui(disk: Disk, root: string): boolean {
  const id = readGuard(disk, root)?.module;
  const { modules } = parseProjectFile(disk.readText(`${root}/${PROJECT_FILE}`) ?? "");
  return modules.some((module) => module.id === id && module.gui);
}

function deliveryStep(disk: Disk, root: string, marked: Marked, proposal: Proposal, tasks: TaskList): Step {
  if (proposal.deploys === false || !tasks.deploy?.length) return "verify-passed";
  if (!marked("DEPLOY_DONE") || !allChecked(tasks.deploy)) return "ready-to-deploy";
  if (marked("SMOKE_FAIL")) return "smoke-failed";
  if (marked("SMOKE_PASS")) return "smoke-passed";
  const smokeTested = proposal.smokeTested ?? filesUnder(disk, `${root}/${RESOURCES}/test/smoke`).length > 0;
  return smokeTested ? "ready-to-smoke" : "deploy-done";
}

/** The step that OpenLogos would report for the proposal `slug`. The first rule that matches wins. */
export function deriveStep(disk: Disk, root: string, slug: string): Step {
  const folder = `${root}/${proposalPath(slug)}`;
  const read = (name: string): string => disk.readText(`${folder}/${name}`) ?? "";
  const marked: Marked = (...markers) => markers.some((name) => disk.kind(`${folder}/${name}`) !== "missing");
  const [proposalText, tasksText] = [read("proposal.md"), read("tasks.md")];
  const proposal = parseProposal(proposalText);
  const tasks = parseTasks(tasksText);
  const deltas = filesUnder(disk, `${folder}/deltas`).filter((delta) => MERGEABLE.test(delta));
  const addsTests = deltas.some((delta) => delta.startsWith("test/") && hasTestId(read(`deltas/${delta}`)));
  const needsCode = tasks.code !== undefined || addsTests || proposal.codeLevel;
  const merged = marked("SPEC_MERGED", "MERGED");

  if (merged && needsCode && !tasks.code?.some(isRealItem)) {
    return addsTests || hasTestId(proposalText) || hasTestId(tasksText) ? "ready-to-implement" : "test-id-required";
  }
  if (marked("VERIFY_FAIL")) return "verify-failed";
  if (marked("VERIFY_PASS")) return deliveryStep(disk, root, marked, proposal, tasks);
  if (merged) {
    if (!tasks.code || allChecked(tasks.code)) return "ready-to-verify";
    return marked("SLICES_APPROVED") ? "coding" : "ready-to-implement";
  }
  if (marked("MERGE_PROMPT.md", "MERGE_PROMPT_GENERATED")) return "merge-generated";
  if (!proposal.filled || !tasks.filled) return "writing";
  if (tasks.tagged && !tasks.delta) return needsCode ? "spec-complete-required" : "ready-to-verify";
  if (allChecked(tasks.delta)) return "ready-to-merge";
  const unstarted = !tasks.delta?.some((item) => item.checked) && !marked(PLAN_APPROVED);
  if (unstarted && (deltas.length === 0 || proposal.uiImpact && deltas.every(isPrototype) && hasGui(disk, root))) {
    return "ready-to-delta";
  }
  return !tasks.tagged && deltas.length > 0 && allChecked(tasks.all) ? "ready-to-merge" : "delta-writing";
}
