import { configure } from "../checks/messages.ts";
import { runChecks } from "../checks/progress.ts";
import { checkAndRecord } from "../checks/run.ts";
import { Fault } from "../core/fault.ts";
import type { Text } from "../core/text.ts";
import { oneOf } from "../core/usage.ts";
import { checkOwners } from "../policy/content.ts";
import { FLOWGUARD, projectWith } from "../policy/presets.ts";
import { CHECK_KINDS, type CheckKind } from "../project/checks_config.ts";
import type { Command, Invocation } from "../project/command.ts";
import type { Project } from "../project/project.ts";

const say = {
  notConfigured: (kind: string): Text => ({
    en: `gatepost.yaml has no command for ${kind}.`,
    zh: `gatepost.yaml 没有为 ${kind} 配置命令。`,
  }),
};

function kindsOf({ config }: Project, args: readonly string[]): CheckKind[] {
  const named = [...new Set(args.map((word) => oneOf("KIND", word, CHECK_KINDS)))];
  const kinds = named.length > 0 ? named : CHECK_KINDS.filter((kind) => config.checks[kind]);
  const unset = kinds.length === 0 ? "tests" : kinds.find((kind) => !config.checks[kind]);
  if (unset) throw new Fault("check_not_configured", say.notConfigured(unset), configure(unset));
  return kinds;
}

export const command: Command = {
  args: "[...kinds]",
  summary: {
    en: "Run the configured checks and record their evidence\n" +
      "Kinds: tests, static_analysis, semantic_review, release_readiness. The default is all that are configured.",
    zh:
      "运行已配置的检查并记录证据\n类型：tests、static_analysis、semantic_review、release_readiness。默认运行所有已配置的检查。",
  },
  options: {
    "--task <id>": {
      en: "The task that gets the evidence (default: this session's, else the only active one)",
      zh: "证据所属的任务（默认：本会话的任务，否则为唯一的活动任务）",
    },
  },
  reports: true,
  examples: ["gatepost check", "gatepost check tests static_analysis"],
  async run(invocation: Invocation): Promise<number> {
    const id = invocation.value("task");
    const project = id === undefined ? invocation.project() : projectWith(invocation, FLOWGUARD);
    const kinds = kindsOf(project, invocation.args);
    const owners = await checkOwners(project, id);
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
