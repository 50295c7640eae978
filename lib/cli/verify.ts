import { runCheck } from "../evidence/check.ts";
import { inCleanCheckout, uncommittedFiles } from "../evidence/checkout.ts";
import { changedBetween } from "../evidence/manifest.ts";
import { presentContent } from "../gate/evidence.ts";
import { openRange, planFinding } from "../gate/range.ts";
import { COMMIT_CHECKS } from "../model/evidence.ts";
import { Fault } from "../model/fault.ts";
import { configure } from "../model/messages/evidence.ts";
import { done, failed } from "../model/messages/progress_line.ts";
import * as say from "../model/messages/verify.ts";
import type { Project } from "../model/project.ts";
import { runChecks } from "./check_progress.ts";
import type { Command, Invocation } from "./command.ts";
import { required } from "./usage.ts";

function rerun(invocation: Invocation, project: Project): ReturnType<typeof runChecks> {
  const manifest = async (): Promise<string> => (await presentContent(project, undefined)).manifest;
  return runChecks(invocation, project.config.checks, COMMIT_CHECKS, async (kind, check, show) => {
    const before = await manifest();
    return await runCheck(project, kind, check, show, async () => changedBetween(before, await manifest()));
  });
}

async function run(invocation: Invocation): Promise<number> {
  const { language } = invocation;
  const revision = required("--base", invocation.value("base"));
  const range = await openRange(invocation.project(), revision);
  const { base, head, policy } = range;
  const hasChecks = COMMIT_CHECKS.some((kind) => policy.config.checks[kind]);
  if (range.adopting && !hasChecks) throw new Fault("check_not_configured", say.nothingToVerify, configure("tests"));

  const plan = await planFinding(range);
  const line = plan.ok ? done("plan", plan.message) : failed("plan", plan.message, plan.fix);
  invocation.say(invocation.paint(plan.ok ? "green" : "red", line[language]));

  const uncommitted = hasChecks ? await uncommittedFiles(policy) : [];
  if (!hasChecks) invocation.say(say.noChecks);
  if (uncommitted.length > 0) invocation.say(say.usingClone(uncommitted));
  const results = uncommitted.length > 0
    ? await inCleanCheckout(policy, head, (clean) => rerun(invocation, clean))
    : await rerun(invocation, policy);

  const ok = plan.ok && results.ok;
  const { workflow } = policy;
  invocation.report(
    { ok, base, head, workflow, plan: { ok: plan.ok, message: plan.message[language] }, checks: results.checks },
    [ok ? say.passed(revision) : say.notPassed(revision)],
  );
  return ok ? 0 : 1;
}

export const command: Command = {
  args: "",
  summary: say.summary,
  options: { "--base <ref>": say.baseOption },
  reports: true,
  examples: ["gatepost verify --base origin/main"],
  run,
};
