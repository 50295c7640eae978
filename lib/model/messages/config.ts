import { printable, type Text } from "../text.ts";

const at = (file: string, line: number): string => `${printable(file)}:${line}`;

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

export const quoteStar: Text = {
  en: "A value that starts with * needs quotes.",
  zh: "以 * 开头的值需要加引号。",
};

export const yamlTooLarge = (file: string, characters: number): Text => ({
  en: `${printable(file)} has over ${characters} characters, counting what its aliases stand for.`,
  zh: `${printable(file)} 超过 ${characters} 个字符（别名按展开后计算）。`,
});

export const askToShorten: Text = {
  en: "A person must shorten it; then run: gatepost status",
  zh: "请由用户缩短该文件，然后运行：gatepost status",
};

export const unknownKey = (file: string, line: number, key: string, nearest: string | undefined): Text => ({
  en: `${at(file, line)}: unknown key "${printable(key)}".${nearest ? ` Did you mean "${nearest}"?` : ""}`,
  zh: `${at(file, line)}：未知的键“${printable(key)}”。${nearest ? `是否想写“${nearest}”？` : ""}`,
});

export const wrongValue = (file: string, line: number, key: string, wanted: string): Text => ({
  en: `${at(file, line)}: ${printable(key) || "the file"} must be ${wanted}.`,
  zh: `${at(file, line)}：${printable(key) || "文件内容"} 应为 ${wanted}。`,
});

export const askToMend = (file: string): Text => ({
  en: `A person must correct that line of ${printable(file)}; then run: gatepost status`,
  zh: `请由用户修正 ${printable(file)} 的这一行，然后运行：gatepost status`,
});

export const noProject = (directory: string): Text => ({
  en: `${printable(directory)} is not in a Git worktree or an OpenLogos project.`,
  zh: `${printable(directory)} 不在 Git 工作树或 OpenLogos 项目中。`,
});

export const startProject: Text = {
  en: "Change to your project, or start one: git init && gatepost init",
  zh: "请进入项目目录，或新建一个：git init && gatepost init",
};

export const otherWorkflow = (needed: string, actual: string): Text => ({
  en: `This command belongs to the ${needed} workflow, and this project uses ${actual}.`,
  zh: `此命令属于 ${needed} 工作流，而本项目使用 ${actual}。`,
});

export const seeStatus: Text = { en: "See the next step: gatepost status", zh: "查看下一步：gatepost status" };
