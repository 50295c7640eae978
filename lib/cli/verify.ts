import { configure } from "../checks/messages.ts";
import { nestedProjects } from "../checks/nested.ts";
import type { CheckResult } from "../checks/progress.ts";
import { rangeChecks } from "../checks/range.ts";
import { Fault } from "../core/fault.ts";
import { done, failed } from "../core/progress.ts";
import { printable, type Text } from "../core/text.ts";
import { required } from "../core/usage.ts";
import { openRange, verifyRange } from "../policy/verify.ts";
import { COMMIT_CHECKS, hasKind } from "../project/checks_config.ts";
import type { Command, Invocation } from "../project/command.ts";

const say = {
  nothingToVerify: {
    en: "Nothing to verify: the base commit has no gatepost.yaml, and HEAD configures no check.",
    zh: "没有可验证的内容：基准提交没有 gatepost.yaml，HEAD 也未配置检查。",
  },
  noChecks: {
    en: "The base commit configures no check, so none was run.",
    zh: "基准提交未配置检查，因此没有运行任何检查。",
  },
  passed: (revision: string): Text => ({
    en: `HEAD passes the rules of ${printable(revision)}.`,
    zh: `HEAD 符合 ${printable(revision)} 的规则。`,
  }),
  notPassed: (revision: string): Text => ({
    en: `HEAD does not pass the rules of ${printable(revision)}.`,
    zh: `HEAD 不符合 ${printable(revision)} 的规则。`,
  }),
};

async function run(invocation: Invocation): Promise<number> {
  const { language } = invocation;
  const revision = required("--base", invocation.value("base"));
  const range = await openRange(invocation.project(), revision);
  const { base, head, project: policy } = range;
  const projects = [policy, ...await nestedProjects(range)];
  const hasChecks = projects.some(({ config }) => COMMIT_CHECKS.some((kind) => hasKind(config, kind)));
  if (range.adopting && !hasChecks) throw new Fault("check_not_configured", say.nothingToVerify, configure("tests"));

  let plan: object | undefined;
  let checks: readonly CheckResult[] = [];
  const ok = await verifyRange(range, (found) => {
    plan = { ok: found.ok, message: found.message[language] };
    const line = found.ok ? done("plan", found.message) : failed("plan", found.message, found.fix);
    invocation.say(invocation.paint(found.ok ? "green" : "red", line[language]));
  }, async () => {
    if (!hasChecks) invocation.say(say.noChecks);
    const results = await rangeChecks(invocation, projects, head);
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
