import { printable, type Text } from "../text.ts";

export const tagline: Text = {
  en: "Gates for coding agents: no code before the plan, no commit without checks, no release without a person.",
  zh: "编码智能体的门禁：没有方案不写代码，没有检查不提交，没有人工验收不发布。",
};

export const usage: Text = { en: "Usage", zh: "用法" };
export const commands: Text = { en: "Commands", zh: "命令" };
export const options: Text = { en: "Options", zh: "选项" };
export const examples: Text = { en: "Examples", zh: "示例" };
export const jsonOption: Text = { en: "Print JSON", zh: "输出 JSON" };
export const helpOption: Text = { en: "Show this help", zh: "显示帮助" };
export const versionOption: Text = { en: "Show the version", zh: "显示版本" };

export const unknownCommand = (name: string, nearest: string | undefined): Text => ({
  en: `Unknown command "${printable(name)}". Did you mean "${nearest}"?`,
  zh: `未知命令“${printable(name)}”。是否想用“${nearest}”？`,
});

export const badArguments = (cause: string): Text => ({ en: cause, zh: `参数有误：${cause}` });

export const notOneOf = (what: string, given: string, choices: readonly string[]): Text => ({
  en: `${what} must be one of ${choices.join(", ")}, not "${printable(given)}".`,
  zh: `${what} 只能是 ${choices.join("、")} 之一，不能是“${printable(given)}”。`,
});

export const required = (what: string): Text => ({ en: `${what} is required.`, zh: `缺少 ${what}。` });

export const seeHelp = (name: string): Text => {
  const command = ["gatepost", name, "--help"].filter(Boolean).join(" ");
  return { en: `Run: ${command}`, zh: `请运行：${command}` };
};

export const bug = (cause: string): Text => ({
  en: `Gatepost hit an internal error: ${cause}`,
  zh: `Gatepost 发生内部错误：${cause}`,
});
