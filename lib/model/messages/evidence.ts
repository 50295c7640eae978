import { listed, printable, type Text } from "../text.ts";

export const cannotSurvey = (cause: string): Text => ({
  en: `Cannot fingerprint the project's files: ${cause}`,
  zh: `无法计算项目文件的指纹：${cause}`,
});

export const unknownIndex: Text = {
  en: "Git's index is corrupt, or has a format that this Gatepost does not know.",
  zh: "Git 索引已损坏，或其格式不为此版本的 Gatepost 所知。",
};

export const brokenRepository = (path: string): Text => ({
  en: `Cannot fingerprint ${printable(path)}: its .git is not a repository.`,
  zh: `无法计算 ${printable(path)} 的指纹：其中的 .git 不是仓库。`,
});

export const projectIgnored = (root: string): Text => ({
  en: `Git ignores every file in ${printable(root)}, so there is no content to bind evidence to.`,
  zh: `Git 忽略了 ${printable(root)} 中的所有文件，证据没有可绑定的内容。`,
});

export const checkSummary: Text = {
  en: "Run the configured checks and record their evidence\n" +
    "Kinds: tests, static_analysis, semantic_review, release_readiness. The default is all that are configured.",
  zh:
    "运行已配置的检查并记录证据\n类型：tests、static_analysis、semantic_review、release_readiness。默认运行所有已配置的检查。",
};

export const taskOption: Text = {
  en: "The task that gets the evidence (default: this session's, else the only active one)",
  zh: "证据所属的任务（默认：本会话的任务，否则为唯一的活动任务）",
};

export const notConfigured = (kind: string): Text => ({
  en: `gatepost.yaml has no command for ${kind}.`,
  zh: `gatepost.yaml 没有为 ${kind} 配置命令。`,
});

export const configure = (kind: string): Text => ({
  en: `A person adds it to gatepost.yaml under "checks:", as "${kind}: COMMAND" or "${kind}: { skip: REASON }".`,
  zh: `请由人在 gatepost.yaml 的 "checks:" 下添加 "${kind}: 命令" 或 "${kind}: { skip: 理由 }"。`,
});

export const cannotStart = (program: string, cause: string): Text => ({
  en: `Checks run through ${program}, which cannot be started: ${cause}`,
  zh: `检查通过 ${program} 运行，但无法启动它：${cause}`,
});

export const pipeHidesFailure: Text = {
  en: "This check has a pipe, and cmd.exe would hide a failure on its left.",
  zh: "该检查含有管道，cmd.exe 会掩盖管道左侧的失败。",
};

export const dropPipe: Text = {
  en: "A person removes the pipe from the command in gatepost.yaml.",
  zh: "请由人从 gatepost.yaml 的命令中去掉管道。",
};

export const skipped = (reason: string): Text => ({
  en: `skipped (${printable(reason)})`,
  zh: `已跳过（${printable(reason)}）`,
});

export const unfinished: Text = { en: "started and has not finished", zh: "已开始，尚未结束" };
export const interrupted: Text = { en: "interrupted", zh: "被中断" };
export const exited = (code: number): Text => ({ en: `exit ${code}`, zh: `退出码 ${code}` });
export const timedOut = (seconds: number): Text => ({ en: `timed out after ${seconds} s`, zh: `${seconds} 秒后超时` });
export const testsPassed = (count: number): Text => ({ en: `${count} passed`, zh: `${count} 个通过` });

export const testsFailed = (count: number): Text => ({
  en: `exit 0, but the output reports ${count} failed`,
  zh: `退出码为 0，但输出显示 ${count} 个失败`,
});

export const noTests: Text = {
  en: "exit 0, but the output shows no test that passed",
  zh: "退出码为 0，但输出中没有通过的测试",
};

export const changedMeanwhile = (files: readonly string[]): Text => ({
  en: `files changed during the run: ${listed(files)}`,
  zh: `运行期间文件发生了变化：${listed(files)}`,
});

export const runAgain = (kind: string): Text => ({ en: `gatepost check ${kind}`, zh: `gatepost check ${kind}` });

export const mendAndRun = (kind: string): Text => ({
  en: `fix what the output shows, then run: gatepost check ${kind}`,
  zh: `修复输出中的问题，然后运行：gatepost check ${kind}`,
});

export const raiseTimeout = (kind: string): Text => ({
  en: `find what hangs, or have a person raise checks.${kind}.timeout in gatepost.yaml`,
  zh: `找出卡住的原因，或请人调高 gatepost.yaml 中的 checks.${kind}.timeout`,
});

export const showCount: Text = {
  en:
    "add a test; if tests did run, have a person set checks.tests.passed in gatepost.yaml to a pattern for their count",
  zh: "添加测试；若测试确已运行，请人将 gatepost.yaml 中的 checks.tests.passed 设为能匹配通过数量的正则",
};

export const ignoreOutputs = (kind: string): Text => ({
  en: `add them to .gitignore if the check writes them, then run: gatepost check ${kind}`,
  zh: `若它们由检查生成，请加入 .gitignore，然后运行：gatepost check ${kind}`,
});

export const runFailed: Text = { en: "the test command failed", zh: "测试命令失败" };
export const noExitCode: Text = { en: "the host reported no exit code", zh: "宿主未提供退出码" };
export const otherCommand: Text = { en: "not the configured test command", zh: "不是已配置的测试命令" };
export const badReceipt: Text = {
  en: "the receipt is faulty, stale or of another scope",
  zh: "回执有误、已过期或范围不符",
};

export const languages = (passing: number, all: number): Text => ({
  en: `CodeGuard passed ${passing} of ${all} languages`,
  zh: `CodeGuard：${all} 种语言中 ${passing} 种通过`,
});

export const findings = (count: number): Text => ({
  en: `CodeReview findings: ${count}`,
  zh: `CodeReview 发现 ${count} 个问题`,
});

export const advisory: Text = {
  en: "CodeReview found nothing, but its report is advisory",
  zh: "CodeReview 未发现问题，但其报告仅供参考",
};
