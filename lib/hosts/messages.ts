import type { Problem } from "../core/fault.ts";
import { listed, printable, type Text } from "../core/text.ts";

export const summary: Text = {
  en:
    "Check that the guard really fires\nRuns each host's wired command, shows when it last called, and gives each fault its fix.",
  zh: "检查门禁是否真的生效\n运行每个宿主已接入的命令，显示最近一次调用的时间，并为每个问题给出修复方法。",
};

export const heading = (root: string, workflow: string): Text => ({
  en: `Project ${printable(root)}, workflow ${workflow}`,
  zh: `项目 ${printable(root)}，工作流 ${workflow}`,
});

export const wiredIn = (file: string): Text => ({ en: `wired in ${printable(file)}`, zh: `已接入 ${printable(file)}` });

export const byPlugin: Text = { en: "plugin installed", zh: "已安装插件" };

export const notWired: Text = { en: "not wired", zh: "未接入" };

export const refusesTrial: Text = { en: "its command refuses a trial write", zh: "其命令拒绝了试探性写入" };

export const neverCalled: Text = { en: "has never called", zh: "从未调用" };

export const lastCalled = (at: string): Text => ({ en: `last called ${at}`, zh: `最近调用于 ${at}` });

export const allWell: Text = { en: "No faults found.", zh: "未发现问题。" };

export const fix: Text = { en: "Fix:", zh: "修复：" };

export const makeReadable: Text = { en: "Make the file readable.", zh: "请让该文件可读。" };

function rewire(host?: string): Text {
  const command = `gatepost init${host ? ` --host ${host}` : ""}`;
  return { en: `Run: ${command}`, zh: `请运行：${command}` };
}

export const nothingWired: Problem = {
  message: { en: "No host is wired to this project.", zh: "本项目没有接入任何宿主。" },
  fix: rewire(),
};

export const hostUnwired = (host: string, title: string): Problem => ({
  message: { en: `${title} is installed but not guarded here.`, zh: `${title} 已安装，但在本项目中不受门禁约束。` },
  fix: rewire(host),
});

export const wiringRemoved = (host: string, file: string): Problem => ({
  message: {
    en: `The entries that init wrote are gone from ${printable(file)}.`,
    zh: `init 写入的条目已从 ${printable(file)} 中消失。`,
  },
  fix: rewire(host),
});

export const eventsMissing = (host: string, events: readonly string[]): Problem => ({
  message: {
    en: `These events are not wired, or were narrowed: ${events.join(", ")}.`,
    zh: `以下事件未接入或被收窄：${events.join("、")}。`,
  },
  fix: rewire(host),
});

export const executableMissing = (host: string, command: string): Problem => ({
  message: {
    en: `The wired program is missing or cannot be started: ${printable(command)}`,
    zh: `已接入的程序不存在或无法启动：${printable(command)}`,
  },
  fix: rewire(host),
});

export const otherExecutable = (host: string, command: string): Problem => ({
  message: {
    en: `The host runs another copy of Gatepost than this one: ${printable(command)}`,
    zh: `宿主运行的不是当前这份 Gatepost：${printable(command)}`,
  },
  fix: rewire(host),
});

export const notRefusing = (host: string, command: string, cause: string): Problem => ({
  message: {
    en: `The wired command did not refuse a write to gatepost.yaml (${cause}): ${printable(command)}`,
    zh: `已接入的命令没有拒绝对 gatepost.yaml 的写入（${cause}）：${printable(command)}`,
  },
  fix: rewire(host),
});

export const switchedOff = (file: string, key: string): Problem => ({
  message: {
    en: `${printable(key)} in ${printable(file)} switches Gatepost's hooks off.`,
    zh: `${printable(file)} 中的 ${printable(key)} 关闭了 Gatepost 的钩子。`,
  },
  fix: { en: "Remove that setting, then restart the host.", zh: "请删除该设置，然后重启宿主。" },
});

export const dropped = (title: string, file: string, why: Text): Problem => ({
  message: {
    en: `${title} may run no hook from ${printable(file)}, because ${why.en}.`,
    zh: `${title} 可能不会运行 ${printable(file)} 中的任何钩子，因为${why.zh}。`,
  },
  fix: { en: "Correct the file, then restart the host.", zh: "请修正该文件，然后重启宿主。" },
});

export const leftover = (file: string, names: readonly string[]): Problem => ({
  message: {
    en: `${printable(file)} still runs FlowGuard or OpenLogos, which refuses by its own rules: ${listed(names)}`,
    zh: `${printable(file)} 仍在运行 FlowGuard 或 OpenLogos，它会按自己的规则拦截：${listed(names)}`,
  },
  fix: {
    en: "Remove those entries from the file. `openlogos sync` puts its own back.",
    zh: "请从该文件中删除这些条目。`openlogos sync` 会重新加入它的条目。",
  },
});

export const codexUntrusted: Problem = {
  message: {
    en: "Codex does not trust this project yet, so it skips the project's hooks.",
    zh: "Codex 尚未信任本项目，因此会跳过项目钩子。",
  },
  fix: { en: "Start `codex` here and trust the folder.", zh: "请在此启动 `codex` 并信任该目录。" },
};

export const codexUnapproved = (events: readonly string[]): Problem => ({
  message: {
    en: `Codex has no approval for these hooks, and \`codex exec\` skips them silently: ${listed(events, 12)}.`,
    zh: `以下钩子尚未在 Codex 中获得批准，\`codex exec\` 会静默跳过它们：${listed(events, 12)}。`,
  },
  fix: { en: "Start `codex` here and approve the hooks that it lists.", zh: "请在此启动 `codex` 并批准它列出的钩子。" },
});

export const codexDisabled = (file: string, events: readonly string[]): Problem =>
  switchedOff(file, `hooks.state: enabled = false (${listed(events, 12)})`);

export const codexRootMissing = (folder: string): Problem => ({
  message: {
    en: `Codex's sandbox cannot write ${printable(folder)}, so an agent's task, stage and check would fail.`,
    zh: `Codex 沙箱无法写入 ${printable(folder)}，智能体运行 task、stage 和 check 会失败。`,
  },
  fix: rewire("codex"),
});

export const codexPluginUnheard: Problem = {
  message: {
    en: "Codex skips a plugin's hooks until they are trusted. That trust is not checked here, and it has never called.",
    zh: "插件的钩子在获得信任之前会被 Codex 跳过。此处无法检查该信任，且它从未调用过。",
  },
  fix: {
    en: "Start `codex` here, approve the hooks that it lists and give it a prompt. Then run: gatepost doctor",
    zh: "请在此启动 `codex`，批准它列出的钩子并发送一条提示，然后运行：gatepost doctor",
  },
};

export const wiredTwice = (host: string, title: string, plugin: string): Problem => ({
  message: {
    en: `${title} has both the entries that init wrote and the plugin in ${
      printable(plugin)
    }, so every hook runs twice.`,
    zh: `${title} 同时有 init 写入的条目和 ${printable(plugin)} 中的插件，每个钩子都会运行两次。`,
  },
  fix: {
    en: `Remove the plugin and its folder, or keep it and run: gatepost uninstall --host ${host}`,
    zh: `请移除该插件及其目录；或保留插件并运行：gatepost uninstall --host ${host}`,
  },
});

export const geminiUntrusted: Problem = {
  message: {
    en: "Gemini CLI does not trust this folder yet, so it skips the project's hooks.",
    zh: "Gemini CLI 尚未信任此目录，因此会跳过项目钩子。",
  },
  fix: {
    en: "Start `gemini` in the project's root and trust the folder.",
    zh: "请在项目根目录启动 `gemini` 并信任该目录。",
  },
};

export const configMissing: Problem = {
  message: {
    en: "There is no gatepost.yaml, so the wired hooks let everything pass.",
    zh: "缺少 gatepost.yaml，已接入的钩子会放行一切。",
  },
  fix: rewire(),
};

export const checksMissing = (kinds: readonly string[]): Problem => ({
  message: {
    en: `No command is configured for ${kinds.join(", ")}, so \`gatepost check\` cannot vouch for a commit.`,
    zh: `没有为 ${kinds.join("、")} 配置命令，\`gatepost check\` 无法为提交提供证据。`,
  },
  fix: {
    en: `Under checks: in gatepost.yaml, add "${kinds[0]}: COMMAND" or "${kinds[0]}: { skip: REASON }".`,
    zh: `请在 gatepost.yaml 的 checks: 下添加“${kinds[0]}: 命令”或“${kinds[0]}: { skip: 原因 }”。`,
  },
});

export const stateUnwritable = (cause: Text): Problem => ({
  message: cause,
  fix: {
    en: "Make that folder writable, or set GATEPOST_STATE_DIR for both your shell and your hosts.",
    zh: "请让该目录可写，或同时为终端和宿主设置 GATEPOST_STATE_DIR。",
  },
});

const REINSTALL_GIT_HOOKS: Text = { en: "Run: gatepost init --git-hooks", zh: "请运行：gatepost init --git-hooks" };

export const gitHooksGone = (files: readonly string[]): Problem => ({
  message: {
    en: `Git no longer calls the hooks that init installed. They are missing from ${listed(files)}.`,
    zh: `Git 不再调用 init 安装的钩子。以下文件中缺少它们：${listed(files)}。`,
  },
  fix: REINSTALL_GIT_HOOKS,
});

export const gitHookNotCalled = (fix: Text): Problem => ({
  message: { en: "A Git hook does not call Gatepost.", zh: "有一个 Git 钩子没有调用 Gatepost。" },
  fix,
});

export const gitHooksRunAnother = (files: readonly string[]): Problem => ({
  message: {
    en: `Git's hooks do not run this copy of Gatepost: ${listed(files)}`,
    zh: `Git 钩子运行的不是当前这份 Gatepost：${listed(files)}`,
  },
  fix: REINSTALL_GIT_HOOKS,
});

export const callByHand = (file: string, hook: string, launcher: string): Text => {
  const line = `sh "$(git rev-parse --git-common-dir)/hooks/${launcher}"`;
  return {
    en: `${printable(file)} was left alone, so Git's ${hook} is not gated yet. Make that hook run: ${line}`,
    zh: `未改动 ${printable(file)}，因此 Git 的 ${hook} 尚未受门禁约束。请让该钩子运行：${line}`,
  };
};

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
