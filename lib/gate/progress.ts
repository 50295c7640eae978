import * as say from "../model/messages/status.ts";
import type { Project } from "../model/project.ts";
import type { Text } from "../model/text.ts";
import type { Refusal } from "../model/verdict.ts";
import { uncommitted } from "./content.ts";
import { gateRefusal, proposalFacts } from "./gates.ts";

export interface NextStep {
  readonly text: Text;
  readonly needsPerson: boolean;
}

/** The steps of a proposal at which the work waits for a person. */
const PERSONS_STEPS = [
  "ready-to-delta",
  "ready-to-merge",
  "ready-to-deploy",
  "ready-to-smoke",
  "verify-passed",
  "deploy-done",
  "smoke-passed",
];

async function proposalStep(project: Project): Promise<NextStep> {
  const { root, machine } = project;
  const slug = (await proposalFacts(project)).active?.slug;
  if (slug === undefined) return { text: say.carryOn, needsPerson: false };
  const step = (await import("../documents/proposals/step.ts")).deriveStep(machine.disk, root, slug);
  const { stepAdvice } = await import("../documents/proposals/reminder.ts");
  return { text: stepAdvice(step, slug), needsPerson: PERSONS_STEPS.includes(step) };
}

/** The next step, given the two gates that every change passes. A release is left for a person to bring up. */
export async function stepAfter(
  project: Project,
  code: Refusal | undefined,
  commit: Refusal | undefined,
): Promise<NextStep> {
  if (code) return { text: code.fix, needsPerson: code.needsPerson ?? false };
  if (project.workflow === "proposals") return await proposalStep(project);
  const clean = (await uncommitted(project, ["."])).length === 0;
  if (clean && project.workflow === "checks") return { text: say.nothingToCommit, needsPerson: false };
  if (commit) return { text: say.codeThen(commit.fix), needsPerson: commit.needsPerson ?? false };
  return { text: clean ? say.endTask : say.commitNow, needsPerson: false };
}

export async function nextStep(project: Project, session: string | undefined): Promise<NextStep> {
  const code = await gateRefusal(project, session, "code_write");
  return await stepAfter(project, code, code ? undefined : await gateRefusal(project, session, "git_commit"));
}
