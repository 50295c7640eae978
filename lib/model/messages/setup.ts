import { printable, type Text } from "../text.ts";

export const unparsable = (path: string, line: number, cause: string): Text => ({
  en: `${printable(path)}:${line}: cannot be parsed (${cause}), so it was left untouched.`,
  zh: `${printable(path)}:${line}：无法解析（${cause}），因此未做改动。`,
});

export const misshapen = (path: string, wanted: string): Text => ({
  en: `${printable(path)} does not have the form ${wanted}, so it was left untouched.`,
  zh: `${printable(path)} 不是 ${wanted} 的形式，因此未做改动。`,
});

export const mendSettings = (path: string): Text => ({
  en: `Correct ${printable(path)}, then run this command again.`,
  zh: `请修正 ${printable(path)}，然后重新运行此命令。`,
});

export const uneditable = (path: string): Text => ({
  en: `${printable(path)} is laid out in a way that cannot be edited safely, so it was left untouched.`,
  zh: `${printable(path)} 的写法无法安全地自动修改，因此未做改动。`,
});

export const editByHand: Text = {
  en: "Write its hooks as [[hooks]] tables, or its sandbox as a [sandbox_workspace_write] table, and try again.",
  zh: "请把其中的钩子写成 [[hooks]] 表、沙箱写成 [sandbox_workspace_write] 表，然后重试。",
};

export const notPlainJson: Text = {
  en: "it is not plain JSON: it has a comment or a byte order mark",
  zh: "它不是纯 JSON：含有注释或字节顺序标记",
};

export const repeatedKey = (key: string): Text => ({
  en: `the key "${printable(key)}" is repeated`,
  zh: `键“${printable(key)}”重复`,
});

export const rejectedKey = (key: string): Text => ({
  en: `${printable(key)} is unknown to it or has a wrong value`,
  zh: `${printable(key)} 是未知的键或取值有误`,
});
