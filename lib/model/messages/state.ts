import { printable, type Text } from "../text.ts";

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

export const seeDoctor: Text = { en: "Ask the person to run: gatepost doctor", zh: "请用户运行：gatepost doctor" };
