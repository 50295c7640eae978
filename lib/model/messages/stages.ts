import { printable, type Text } from "../text.ts";

export const located = (path: string, line: number, cause: Text): Text => ({
  en: `${printable(path)}:${line}: ${cause.en}`,
  zh: `${printable(path)}:${line}: ${cause.zh}`,
});

export const noTable: Text = {
  en: 'There is no stage information table with a "Stage status" row.',
  zh: "找不到带“阶段状态”行的阶段信息表。",
};

export const restoreTable: Text = {
  en: 'Put the table back, or move the file away and get a new one from "gatepost stage start" with its number.',
  zh: "请恢复该表；或移走该文件，再用“gatepost stage start”加阶段编号重新生成。",
};

export const mixedLabels: Text = {
  en: "The table mixes English and Chinese labels.",
  zh: "表中混用了中英文标签。",
};

export const badRow = (label: string): Text => ({
  en: `The row "${label}" is repeated, or has more than two cells.`,
  zh: `“${label}”行重复，或多于两个单元格。`,
});

export const oneRow: Text = {
  en: "Keep one such row, with a label and a value.",
  zh: "请只保留一行，且只含标签和值。",
};

export const badValue = (label: string, value: string): Text => ({
  en: `"${label}" cannot be "${printable(value.slice(0, 80))}" here.`,
  zh: `此处的“${label}”不能是“${printable(value.slice(0, 80))}”。`,
});

export const writeRow = (label: string, value: string): Text => ({
  en: `Write the row as: | ${label} | ${printable(value)} |`,
  zh: `请将该行写成：| ${label} | ${printable(value)} |`,
});

export const evidenceInTable: Text = {
  en: "An evidence block cuts into the stage information table.",
  zh: "检查证据块插入到了阶段信息表中。",
};

export const moveEvidence: Text = {
  en: "Move the block to the end of the document.",
  zh: "请把该证据块移到文档末尾。",
};

export const tooLong = (lines: number, characters: number): Text => ({
  en: `A stage document may have at most ${lines} lines and ${characters} characters.`,
  zh: `阶段文档最多只能有 ${lines} 行、${characters} 个字符。`,
});

export const moveOut: Text = {
  en: "Move the bulk to another file, and link to it.",
  zh: "请把大段内容移到其他文件，并在此链接。",
};
