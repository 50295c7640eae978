import { inCleanCheckout, uncommittedFiles } from "../checks/checkout.ts";
import { changedBetween } from "../checks/manifest.ts";
import { configure } from "../checks/messages.ts";
import { type CheckResult, runChecks } from "../checks/progress.ts";
import { presentContent } from "../checks/record.ts";
import { runCheck } from "../checks/run.ts";
import { Fault } from "../core/fault.ts";
import { done, failed } from "../core/progress.ts";
import { listed, printable, type Text } from "../core/text.ts";
import { required } from "../core/usage.ts";
import { openRange, verifyRange } from "../policy/verify.ts";
import { COMMIT_CHECKS } from "../project/checks_config.ts";
import type { Command, Invocation } from "../project/command.ts";
import type { Project } from "../project/project.ts";

const say = {
  nothingToVerify: {
    en: "Nothing to verify: the base commit has no gatepost.yaml, and HEAD configures no check.",
    zh: "没有可验证的内容：基准提交没有 gatepost.yaml，HEAD 也未配置检查。",
  },
  noChecks: {
    en: "The base commit configures no check, so none was run.",
    zh: "基准提交未配置检查，因此没有运行任何检查。",
  },
  usingClone: (files: readonly string[]): Text => ({
    en: `Checking a temporary clone of HEAD, since these are not committed: ${listed(files)}`,
    zh: `以下文件尚未提交，因此改在 HEAD 的临时克隆中检查：${listed(files)}`,
  }),
  passed: (revision: string): Text => ({
    en: `HEAD passes the rules of ${printable(revision)}.`,
    zh: `HEAD 符合 ${printable(revision)} 的规则。`,
  }),
  notPassed: (revision: string): Text => ({
    en: `HEAD does not pass the rules of ${printable(revision)}.`,
    zh: `HEAD 不符合 ${printable(revision)} 的规则。`,
  }),
};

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
  const { base, head, project: policy } = range;
  const hasChecks = COMMIT_CHECKS.some((kind) => policy.config.checks[kind]);
  if (range.adopting && !hasChecks) throw new Fault("check_not_configured", say.nothingToVerify, configure("tests"));

  let plan: object | undefined;
  let checks: CheckResult[] = [];
  const ok = await verifyRange(range, (found) => {
    plan = { ok: found.ok, message: found.message[language] };
    const line = found.ok ? done("plan", found.message) : failed("plan", found.message, found.fix);
    invocation.say(invocation.paint(found.ok ? "green" : "red", line[language]));
  }, async () => {
    const uncommitted = hasChecks ? await uncommittedFiles(policy) : [];
    if (!hasChecks) invocation.say(say.noChecks);
    if (uncommitted.length > 0) invocation.say(say.usingClone(uncommitted));
    const results = uncommitted.length > 0
      ? await inCleanCheckout(policy, head, (clean) => rerun(invocation, clean))
      : await rerun(invocation, policy);
    checks = results.checks;
    return results.ok;
  });
  invocation.report({ ok, base, head, workflow: policy.workflow, plan, checks }, [
    ok ? say.passed(revision) : say.notPassed(revision),
  ]);
  return ok ? 0 : 1;
}

export const command: Command = {
  args: "",
  summary: {
    en: "Gate a branch in CI, from committed files alone\n" +
      "Takes the rules from the base commit, reruns the checks, and wants changed code to bring its task, proposal or waiver.",
    zh:
      "在 CI 中仅凭已提交的文件为分支把关\n采用基准提交的规则，重新运行检查，并要求代码改动带有对应的任务、提案或豁免。",
  },
  options: {
    "--base <ref>": { en: "The branch or commit that HEAD is to be merged into", zh: "HEAD 将要合入的分支或提交" },
  },
  reports: true,
  examples: ["gatepost verify --base origin/main"],
  run,
};
