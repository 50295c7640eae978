import type { Text } from "../text.ts";
import type { Advice } from "../verdict.ts";

const askPerson: Text = {
  en: "If it must change, ask the person to change it. Name other files one by one instead of a folder that holds it.",
  zh: "如确需改动，请让用户来改。处理其他文件时请逐个指明，不要指定包含它的目录。",
};

export const guardedFile = (path: string): Advice => ({
  message: {
    en: `This could change ${path}, which keeps Gatepost's gates in place; only a person may.`,
    zh: `此操作可能改动 ${path}，而 Gatepost 的门禁依赖于它；只有用户可以改动。`,
  },
  fix: askPerson,
  needsPerson: true,
});

export const guardedSettings = (path: string): Advice => ({
  message: {
    en: `This could change the part of ${path} that keeps Gatepost's gates in place.`,
    zh: `此操作可能改动 ${path} 中维持 Gatepost 门禁的部分。`,
  },
  fix: {
    en: "Change its other keys with your file-editing tool, not the shell. Ask the person for anything else.",
    zh: "其他键请用文件编辑工具修改，不要用 shell。其余改动请询问用户。",
  },
});

export const personsCommand = (command: string): Advice => ({
  message: { en: "Only a person may run this command.", zh: "只有用户可以运行此命令。" },
  fix: {
    en: `Ask the person to run it in their own terminal: ${command}`,
    zh: `请用户在自己的终端中运行：${command}`,
  },
  needsPerson: true,
});

export const planMarker: Advice = {
  message: { en: "Only a person may approve a plan.", zh: "只有用户可以批准方案。" },
  fix: { en: "Ask the person to approve: gatepost approve plan", zh: "请用户批准：gatepost approve plan" },
  needsPerson: true,
};
