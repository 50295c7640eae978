import type { Language, Text } from "../core/text.ts";
import type { Command } from "../project/command.ts";

const say = {
  tagline: {
    en: "Gates for coding agents: no code before the plan, no commit without checks, no release without a person.",
    zh: "编码智能体的门禁：没有方案不写代码，没有检查不提交，没有人工验收不发布。",
  },
  usage: { en: "Usage", zh: "用法" },
  commands: { en: "Commands", zh: "命令" },
  options: { en: "Options", zh: "选项" },
  examples: { en: "Examples", zh: "示例" },
  jsonOption: { en: "Print JSON", zh: "输出 JSON" },
  helpOption: { en: "Show this help", zh: "显示帮助" },
  versionOption: { en: "Show the version", zh: "显示版本" },
};

/** Every command, in the order of the help. Each is loaded only when it is asked for. */
export const COMMANDS: Readonly<Record<string, () => Promise<{ readonly command: Command }>>> = {
  init: () => import("./init.ts"),
  status: () => import("./status.ts"),
  explain: () => import("./explain.ts"),
  task: () => import("./task.ts"),
  stage: () => import("./stage.ts"),
  validate: () => import("./validate.ts"),
  migrate: () => import("./migrate.ts"),
  change: () => import("./change.ts"),
  launch: () => import("./launch.ts"),
  check: () => import("./check.ts"),
  approve: () => import("./approve.ts"),
  verify: () => import("./verify.ts"),
  doctor: () => import("./doctor.ts"),
  log: () => import("./log.ts"),
  mode: () => import("../supervisor/commands/mode.ts"),
  agents: () => import("../supervisor/commands/agents.ts"),
  route: () => import("../supervisor/commands/route.ts"),
  lint: () => import("../supervisor/commands/lint.ts"),
  hook: () => import("./hook.ts"),
  uninstall: () => import("./uninstall.ts"),
};

function section(language: Language, title: Text, rows: Readonly<Record<string, Text>>): string {
  const width = Math.max(...Object.keys(rows).map((name) => name.length));
  const lines = Object.entries(rows).map(([name, text]) => `  ${name.padEnd(width)}  ${text[language]}`);
  return [`${title[language]}:`, ...lines].join("\n");
}

function page(language: Language, summary: Text, usage: string, body: string[], examples: readonly string[]): string {
  return [
    summary[language],
    `${say.usage[language]}: gatepost ${usage}`,
    ...body,
    [`${say.examples[language]}:`, ...examples].join("\n  "),
  ].join("\n\n");
}

export function commandHelp(language: Language, name: string, command: Command): string {
  const options = { ...command.options, ...command.reports && { "--json": say.jsonOption }, "--help": say.helpOption };
  const usage = [name, command.args, "[options]"].filter(Boolean).join(" ");
  return page(language, command.summary, usage, [section(language, say.options, options)], command.examples);
}

export async function overallHelp(language: Language): Promise<string> {
  const summaries: Record<string, Text> = {};
  for (const [name, load] of Object.entries(COMMANDS)) {
    const { summary } = (await load()).command;
    summaries[name] = { en: summary.en.split("\n", 1).join(), zh: summary.zh.split("\n", 1).join() };
  }
  return page(language, say.tagline, "<command> [options]", [
    section(language, say.commands, summaries),
    section(language, say.options, { "--help": say.helpOption, "--version": say.versionOption }),
  ], ["gatepost init", "gatepost status", "gatepost explain 'sed -i s/a/b/ src/app.ts'"]);
}
