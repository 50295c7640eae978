import type { Problem } from "../../../core/fault.ts";
import { printable, type Text } from "../../../core/text.ts";

export const located = (path: string, line: number, cause: Text): Text => ({
  en: `${printable(path)}:${line}: ${cause.en}`,
  zh: `${printable(path)}:${line}: ${cause.zh}`,
});

export const noTable: Problem = {
  message: {
    en: 'There is no stage information table with a "Stage status" row.',
    zh: "找不到带“阶段状态”行的阶段信息表。",
  },
  fix: {
    en: 'Put the table back, or move the file away and get a new one from "gatepost stage start" with its number.',
    zh: "请恢复该表；或移走该文件，再用“gatepost stage start”加阶段编号重新生成。",
  },
};

export const mixedLabels = (label: string, value: string): Problem => ({
  message: { en: "The table mixes English and Chinese labels.", zh: "表中混用了中英文标签。" },
  fix: writeRow(label, value),
});

export const badRow = (label: string): Problem => ({
  message: {
    en: `The row "${label}" is repeated, or has more than two cells.`,
    zh: `“${label}”行重复，或多于两个单元格。`,
  },
  fix: { en: "Keep one such row, with a label and a value.", zh: "请只保留一行，且只含标签和值。" },
});

export const badValue = (label: string, value: string, wanted: string): Problem => ({
  message: {
    en: `"${label}" cannot be "${printable(value.slice(0, 80))}" here.`,
    zh: `此处的“${label}”不能是“${printable(value.slice(0, 80))}”。`,
  },
  fix: writeRow(label, wanted),
});

const writeRow = (label: string, value: string): Text => ({
  en: `Write the row as: | ${label} | ${printable(value)} |`,
  zh: `请将该行写成：| ${label} | ${printable(value)} |`,
});

export const evidenceInTable: Problem = {
  message: { en: "An evidence block cuts into the stage information table.", zh: "检查证据块插入到了阶段信息表中。" },
  fix: { en: "Move the block to the end of the document.", zh: "请把该证据块移到文档末尾。" },
};

export const tooLong = (lines: number, characters: number): Problem => ({
  message: {
    en: `A stage document may have at most ${lines} lines and ${characters} characters.`,
    zh: `阶段文档最多只能有 ${lines} 行、${characters} 个字符。`,
  },
  fix: { en: "Move the bulk to another file, and link to it.", zh: "请把大段内容移到其他文件，并在此链接。" },
});

const excerpt = (text: string): string => printable(text.length > 80 ? `${text.slice(0, 80)}…` : text);

export const placeholder = (text: string): Problem => ({
  message: { en: `${excerpt(text)} is a placeholder.`, zh: `${excerpt(text)} 是占位符。` },
  fix: { en: "Replace it.", zh: "请替换它。" },
});

export const openFence: Problem = {
  message: { en: "This code fence is never closed.", zh: "这个代码块没有结束。" },
  fix: { en: "End it with a line of backticks.", zh: "请用一行反引号结束它。" },
};

export const strayHeading: Problem = {
  message: { en: "This is not a requirement or scenario heading.", zh: "这不是合法的需求或场景标题。" },
  fix: {
    en: 'Write "### Requirement: NAME" or "#### Scenario: NAME".',
    zh: "请写成“### Requirement: 名称”或“#### Scenario: 名称”。",
  },
};

export const noRequirement = (task: string): Problem => ({
  message: {
    en: 'There is no requirement; one with "<" in its name counts as an example.',
    zh: "没有任何需求；名称中带“<”的需求视为示例。",
  },
  fix: {
    en: `Add "### Requirement: NAME", then a line "\`${task}/REQ-1\` The system SHALL ...".`,
    zh: `请添加“### Requirement: 名称”，下一行写“\`${task}/REQ-1\` 系统 SHALL ……”。`,
  },
});

export const badRequirementId = (id: string | undefined, wanted: string): Problem => ({
  message: id
    ? { en: `"${excerpt(id)}" is not a requirement id of this task.`, zh: `“${excerpt(id)}”不是本任务的需求编号。` }
    : { en: "This requirement has no id.", zh: "这条需求没有编号。" },
  fix: { en: `Start its first line with \`${wanted}\`.`, zh: `请让它的第一行以 \`${wanted}\` 开头。` },
});

export const notNormative: Problem = {
  message: { en: "This requirement binds nobody.", zh: "这条需求没有约束性措辞。" },
  fix: { en: "State it with SHALL or MUST.", zh: "请用 SHALL 或 MUST 表述。" },
};

export const noScenario: Problem = {
  message: { en: "This requirement has no scenario.", zh: "这条需求没有场景。" },
  fix: { en: 'Add "#### Scenario: NAME" below it.', zh: "请在它下面添加“#### Scenario: 名称”。" },
};

export const sameName = (name: string): Problem => ({
  message: { en: `Two requirements are named "${excerpt(name)}".`, zh: `有两条需求都叫“${excerpt(name)}”。` },
  fix: { en: "Rename or merge them.", zh: "请改名或合并。" },
});

export const badDecision = (status: string): Problem => ({
  message: { en: "This decision lacks its feature or its status.", zh: "这条决策缺少 feature 或状态。" },
  fix: {
    en: `Write "- ADR-1 | feature: TASK | ${status}: proposed | TEXT"; the status may also be accepted.`,
    zh: `请写成“- ADR-1 | feature: 任务 | ${status}: proposed | 内容”；状态也可以是 accepted。`,
  },
});

export const caseLacks = (line: string): Problem => ({
  message: { en: "This case is incomplete.", zh: "这个用例不完整。" },
  fix: { en: `Add a line like "${excerpt(line)}".`, zh: `请添加形如“${excerpt(line)}”的一行。` },
});

export const noTestFile = (path: string): Problem => ({
  message: { en: `The project has no file ${excerpt(path)}.`, zh: `项目中没有文件 ${excerpt(path)}。` },
  fix: {
    en: "Write that test now (tests are not gated), or correct the path.",
    zh: "请现在写这个测试（测试不受门禁限制），或更正路径。",
  },
});

export const nothingToCover = (path: string): Problem => ({
  message: { en: "There are no requirement ids to cover.", zh: "没有可覆盖的需求编号。" },
  fix: { en: `Fill in ${path} first.`, zh: `请先填写 ${path}。` },
});

export const uncovered = (id: string, heading: string, file: string): Problem => ({
  message: { en: `No case covers ${excerpt(id)}.`, zh: `没有用例覆盖 ${excerpt(id)}。` },
  fix: {
    en: `Add "${heading} N: NAME" with the lines "- REQ: ${excerpt(id)}" and "- ${file}: PATH".`,
    zh: `请添加“${heading} N: 名称”，并写上“- REQ: ${excerpt(id)}”和“- ${file}: 路径”两行。`,
  },
});

export const noStandard = (module: string, heading: string): Problem => ({
  message: { en: `The module ${module} has no standards.`, zh: `模块 ${module} 没有对应的规范。` },
  fix: { en: `Add a section "${heading}".`, zh: `请添加一节“${heading}”。` },
});

export const noConclusion = (label: string): Problem => ({
  message: { en: "This finding has no single conclusion.", zh: "这个发现没有唯一的结论。" },
  fix: {
    en: `Give it one line "- ${label}: fix", or wontfix or deferred.`,
    zh: `请给它写一行“- ${label}: fix”，或 wontfix、deferred。`,
  },
});

export const scopeCells: Problem = {
  message: { en: "This row does not have three cells.", zh: "这一行不是三个单元格。" },
  fix: {
    en: 'Write "| TASK | CHANGE | NOTES |", and a bar in text as \\|.',
    zh: "请写成“| 任务 | 变更 | 备注 |”，文字中的竖线写作 \\|。",
  },
};

export const scopeNotTask = (id: string): Problem => ({
  message: { en: `"${excerpt(id)}" is not a task.`, zh: `“${excerpt(id)}”不是任务。` },
  fix: { en: "Use the bare name of a folder in docs/features.", zh: "请直接写 docs/features 下的目录名。" },
});

export const scopeTwice = (id: string): Problem => ({
  message: { en: `${id} is listed twice.`, zh: `${id} 重复出现。` },
  fix: { en: "Keep one row.", zh: "请只保留一行。" },
});

export const scopeEmpty = (heading: string): Problem => ({
  message: { en: "The release lists no feature.", zh: "发布内容为空。" },
  fix: {
    en: `Under "${heading}", add a row "| TASK | CHANGE | NOTES |" for each task that ships.`,
    zh: `请在“${heading}”下为每个要发布的任务添加一行“| 任务 | 变更 | 备注 |”。`,
  },
});
