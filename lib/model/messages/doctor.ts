import type { Problem } from "../problem.ts";
import { listed, printable, type Text } from "../text.ts";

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

export const guardInvalid = (file: string, parsable: boolean, remove: string): Problem => ({
  message: {
    en: `${file} ${
      parsable ? "names no proposal that exists" : "is not a JSON object"
    }, yet it counts as an active proposal: without require_plan, code stays open.`,
    zh: `${file} ${
      parsable ? "没有指向存在的提案" : "不是 JSON 对象"
    }，却仍被视为有活跃提案：未设置 require_plan 时代码会一直开放。`,
  },
  fix: {
    en: `Correct its "activeChange", or remove it: ${remove}`,
    zh: `请修正其中的“activeChange”，或删除它：${remove}`,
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
