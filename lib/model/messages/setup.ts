import { listed, printable, type Text } from "../text.ts";

export const settingsTooLarge = (path: string, characters: number): Text => ({
  en: `${printable(path)} has over ${characters} characters, so it was left untouched.`,
  zh: `${printable(path)} 超过 ${characters} 个字符，因此未做改动。`,
});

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

export const initSummary: Text = {
  en: "Guard a project\nWrites gatepost.yaml if there is none and wires your coding agents to it. Safe to run again.",
  zh: "为项目启用门禁\n在缺少 gatepost.yaml 时创建它，并接入你的编码智能体。可以重复运行。",
};

export const uninstallSummary: Text = {
  en:
    "Take Gatepost's entries out of host settings and Git hooks\nKeeps gatepost.yaml, your documents and the approvals.",
  zh: "从宿主设置和 Git 钩子中移除 Gatepost 的条目\n保留 gatepost.yaml、文档和审批记录。",
};

export const workflowOption: Text = {
  en: "stages, proposals or checks (default: proposals in an OpenLogos project, else stages)",
  zh: "stages、proposals 或 checks（默认：OpenLogos 项目为 proposals，其余为 stages）",
};
export const hostOption: Text = {
  en: "Any of claude,codex,kimi,gemini (default: those installed)",
  zh: "claude,codex,kimi,gemini 中的任意几个（默认：已安装的宿主）",
};
export const onlyHostOption: Text = {
  en: "Only these of claude,codex,kimi,gemini; Git hooks then stay",
  zh: "只移除 claude,codex,kimi,gemini 中的这几个；Git 钩子保留",
};
export const gitHooksOption: Text = {
  en: "Also gate commits and pushes through Git's own hooks",
  zh: "同时通过 Git 自身的钩子把关提交和推送",
};
export const dryRunOption: Text = { en: "Print the diff and write nothing", zh: "只输出差异，不写入任何内容" };

export const noFolder = (path: string): Text => ({
  en: `${printable(path)} is not a folder.`,
  zh: `${printable(path)} 不是目录。`,
});

export const notRepository = (path: string): Text => ({
  en: `${printable(path)} is not in a Git repository, and commits and checks are judged through Git.`,
  zh: `${printable(path)} 不在 Git 仓库中，而提交和检查都要通过 Git 判定。`,
});

export const runFirst = (command: string): Text => ({
  en: `Run this first: ${printable(command)}`,
  zh: `请先运行：${printable(command)}`,
});

export const homeIsNoProject = (home: string): Text => ({
  en: `The project here would be your home folder, ${printable(home)}, and its gates would close on all that is in it.`,
  zh: `这里的项目将是你的主目录 ${printable(home)}，其门禁会作用于其中的一切。`,
});

export const chooseProject: Text = {
  en: "Change to a project with a Git repository of its own, then run: gatepost init",
  zh: "请进入一个有独立 Git 仓库的项目，然后运行：gatepost init",
};

export const workflowIsSet = (actual: string): Text => ({
  en: `This project already uses the ${actual} workflow, and init does not rewrite gatepost.yaml.`,
  zh: `本项目已在使用 ${actual} 工作流，init 不会改写 gatepost.yaml。`,
});

export const setWorkflow = (wanted: string): Text => ({
  en: `Put "workflow: ${wanted}" in gatepost.yaml, then run: gatepost init`,
  zh: `请在 gatepost.yaml 中写入“workflow: ${wanted}”，然后运行：gatepost init`,
});

export const created: Text = { en: "created", zh: "已创建" };
export const updated: Text = { en: "updated", zh: "已更新" };
export const removed: Text = { en: "removed", zh: "已删除" };
export const nothingToChange: Text = { en: "Nothing to change.", zh: "无需改动。" };
export const nothingWritten: Text = { en: "Dry run: nothing was written.", zh: "仅为演练：未写入任何内容。" };

export const guarding = (root: string, workflow: string, titles: readonly string[]): Text => ({
  en: `${printable(root)} uses the ${workflow} workflow, wired to ${titles.join(", ")}.`,
  zh: `${printable(root)} 使用 ${workflow} 工作流，已接入 ${titles.join("、")}。`,
});

export const noHost: Text = {
  en: "No agent is guarded yet: none of Claude Code, Codex, Kimi Code and Gemini CLI was found.\n" +
    "Install one and run init again, or name it now: gatepost init --host claude",
  zh: "尚未约束任何智能体：没有找到 Claude Code、Codex、Kimi Code 或 Gemini CLI。\n" +
    "请安装其中之一后重新运行 init，或直接指定：gatepost init --host claude",
};

export const example = (command: string): Text => ({
  en: `An agent that tries \`${printable(command)}\` now gets:`,
  zh: `智能体现在尝试 \`${printable(command)}\` 会得到：`,
});

export const stepsLeft: Text = { en: "Left for you to do:", zh: "还需要你完成：" };

export const restart: Text = {
  en: "Restart any running agent and accept its question about trusting this folder. Then run: gatepost doctor",
  zh: "重启正在运行的智能体，并在它询问时信任此目录。然后运行：gatepost doctor",
};

export const trackedWiring = (name: string): Text => ({
  en: `Git tracks ${printable(name)}, which now holds a path of this machine. Leave that change out of your commits.`,
  zh: `${printable(name)} 受 Git 跟踪，现在含有本机路径。请不要提交这处改动。`,
});

export const sharedEntriesKept = (path: string, projects: readonly string[]): Text => ({
  en: `The entries in ${printable(path)} stay, because they also guard ${listed(projects)}. ` +
    "They apply here too for as long as gatepost.yaml exists.",
  zh: `${printable(path)} 中的条目已保留，因为它们还保护着 ${
    listed(projects)
  }。只要 gatepost.yaml 存在，它们对本项目也仍然生效。`,
});

export const keptAfterUninstall = (stateDir: string): Text => ({
  en: `gatepost.yaml, your documents and the state in ${printable(stateDir)} were kept.`,
  zh: `gatepost.yaml、文档以及 ${printable(stateDir)} 中的状态均已保留。`,
});

export const configComments = {
  head: {
    en: "Gatepost's settings. Commit this file; only a person may edit it.",
    zh: "Gatepost 的设置。请提交此文件；只有用户本人可以修改。",
  },
  checks: {
    en: "What `gatepost check` runs before a commit: a command, or { skip: REASON }.",
    zh: "提交前 `gatepost check` 运行的内容：一条命令，或 { skip: 原因 }。",
  },
  release: { en: "Commands that publish this project.", zh: "用于发布本项目的命令。" },
  requirePlan: { en: "keep code closed until a person approves the plan", zh: "在用户批准方案之前不允许改代码" },
  supervisor: {
    en: "work loops and subagent limits; run init again after",
    zh: "工作循环与子智能体限额；修改后请重新运行 init",
  },
} satisfies Record<string, Text>;
