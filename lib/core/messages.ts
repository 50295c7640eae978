import { printable, type Text } from "./text.ts";

export const notOneOf = (what: string, given: string, choices: readonly string[]): Text => ({
  en: `${what} must be one of ${choices.join(", ")}, not "${printable(given)}".`,
  zh: `${what} 只能是 ${choices.join("、")} 之一，不能是“${printable(given)}”。`,
});

export const required = (what: string): Text => ({ en: `${what} is required.`, zh: `缺少 ${what}。` });
export const at = (file: string, line: number): string => `${printable(file)}:${line}`;

export const invalidYaml = (file: string, line: number, cause: string): Text => ({
  en: `${at(file, line)}: not valid YAML: ${printable(cause)}`,
  zh: `${at(file, line)}：不是有效的 YAML：${printable(cause)}`,
});

export const indentBracket: Text = {
  en: "The closing bracket must be indented further than its key, or end the line before.",
  zh: "右括号的缩进必须比它的键更深，或者放在上一行的末尾。",
};

export const indentOrClose: Text = {
  en: "A quote or bracket above is still open: close it, or indent this line further than its key.",
  zh: "上方有引号或括号尚未闭合：请闭合它，或让这一行的缩进比它的键更深。",
};

export const quoteStar: Text = { en: "A value that starts with * needs quotes.", zh: "以 * 开头的值需要加引号。" };

export const yamlTooLarge = (file: string, characters: number): Text => ({
  en: `${printable(file)} has over ${characters} characters, counting what its aliases stand for.`,
  zh: `${printable(file)} 超过 ${characters} 个字符（别名按展开后计算）。`,
});

export const askToShorten: Text = {
  en: "A person must shorten it; then run: gatepost status",
  zh: "请由用户缩短该文件，然后运行：gatepost status",
};

export const askToMend = (file: string): Text => ({
  en: `A person must correct that line of ${printable(file)}; then run: gatepost status`,
  zh: `请由用户修正 ${printable(file)} 的这一行，然后运行：gatepost status`,
});

export const cannotRead = (path: string, cause: string): Text => ({
  en: `Cannot read ${printable(path)}: ${cause}`,
  zh: `无法读取 ${printable(path)}：${cause}`,
});

export const cannotWrite = (path: string, cause: string): Text => ({
  en: `Cannot write ${printable(path)}: ${cause}`,
  zh: `无法写入 ${printable(path)}：${cause}`,
});

export const makeRoom: Text = {
  en: "That file is as it was. Free some space or make the folder writable, then try again.",
  zh: "该文件保持原样。请释放空间或让该目录可写，然后重试。",
};

export const notText = (path: string): Text => ({
  en: `${printable(path)} is not UTF-8 text.`,
  zh: `${printable(path)} 不是 UTF-8 文本。`,
});

export const saveAsUtf8: Text = { en: "Save it as UTF-8.", zh: "请将它保存为 UTF-8。" };

export const tooLarge = (path: string, mebibytes: number): Text => ({
  en: `${printable(path)} is not a regular file of at most ${mebibytes} MiB.`,
  zh: `${printable(path)} 不是不超过 ${mebibytes} MiB 的普通文件。`,
});

export const seeDoctor: Text = { en: "Ask the person to run: gatepost doctor", zh: "请用户运行：gatepost doctor" };

const CLOSED: Readonly<Record<GatedAction, Text>> = {
  test_write: { en: "Tests are closed", zh: "测试门禁未开" },
  code_write: { en: "Code is closed", zh: "代码门禁未开" },
  git_commit: { en: "Commits are closed", zh: "提交门禁未开" },
  release: { en: "Releases are closed", zh: "发布门禁未开" },
};

export function closed(gate: GatedAction, en: string, zh: string): Text {
  return { en: `${CLOSED[gate].en}: ${en}.`, zh: `${CLOSED[gate].zh}：${zh}。` };
}

export const askToApprove = (what: string): Text => ({
  en: `Ask the person to approve: gatepost approve ${what}`,
  zh: `请用户批准：gatepost approve ${what}`,
});

export const seeHelp = (name: string): Text => {
  const command = ["gatepost", name, "--help"].filter(Boolean).join(" ");
  return { en: `Run: ${command}`, zh: `请运行：${command}` };
};

export const next = (step: Text): Text => ({ en: `Next: ${step.en}`, zh: `下一步：${step.zh}` });

export type GatedAction = "test_write" | "code_write" | "git_commit" | "release";
