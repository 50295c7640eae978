import { printable, type Text } from "../text.ts";

const at = (file: string, line: number): string => `${printable(file)}:${line}`;

export const invalidYaml = (file: string, line: number, cause: string): Text => ({
  en: `${at(file, line)}: not valid YAML: ${printable(cause)}`,
  zh: `${at(file, line)}：不是有效的 YAML：${printable(cause)}`,
});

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
