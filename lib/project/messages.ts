import { at } from "../core/messages.ts";
import { printable, type Text } from "../core/text.ts";

export const unknownKey = (file: string, line: number, key: string, nearest: string | undefined): Text => ({
  en: `${at(file, line)}: unknown key "${printable(key)}".${nearest ? ` Did you mean "${nearest}"?` : ""}`,
  zh: `${at(file, line)}：未知的键“${printable(key)}”。${nearest ? `是否想写“${nearest}”？` : ""}`,
});

export const wrongValue = (file: string, line: number, key: string, wanted: string): Text => ({
  en: `${at(file, line)}: ${printable(key) || "the file"} must be ${wanted}.`,
  zh: `${at(file, line)}：${printable(key) || "文件内容"} 应为 ${wanted}。`,
});

export const noProject = (directory: string): Text => ({
  en: `${printable(directory)} is not in a Git worktree or an OpenLogos project.`,
  zh: `${printable(directory)} 不在 Git 工作树或 OpenLogos 项目中。`,
});

export const startProject: Text = {
  en: "Change to your project, or start one: git init && gatepost init",
  zh: "请进入项目目录，或新建一个：git init && gatepost init",
};

export const lockBusy = (seconds: number): Text => ({
  en: `Another Gatepost process has held this project's state for over ${seconds} s.`,
  zh: `另一个 Gatepost 进程占用本项目状态已超过 ${seconds} 秒。`,
});

export const tryAgain: Text = { en: "Try again when it has finished.", zh: "请等它结束后重试。" };

export const newerState = (path: string, version: number): Text => ({
  en: `${printable(path)} has format ${version}, written by a newer Gatepost.`,
  zh: `${printable(path)} 的格式版本为 ${version}，由更新的 Gatepost 写入。`,
});

export const upgrade: Text = { en: "Upgrade Gatepost.", zh: "请升级 Gatepost。" };

export const setAside = (file: string): Text => ({
  en: `The state file ${file} was corrupt and has been set aside; what it held no longer counts.`,
  zh: `状态文件 ${file} 已损坏并被移开，其中的记录不再有效。`,
});
