import { listed, printable, type Text } from "../text.ts";

export const changeSummary: Text = {
  en: "Open a change proposal, or archive a finished one.\n" +
    "`new` creates logos/changes/<slug> and makes it the active proposal; `archive` moves it to logos/changes/archive.",
  zh: "新建变更提案，或归档已完成的提案。\n" +
    "`new` 创建 logos/changes/<slug> 并将其设为活跃提案；`archive` 把它移到 logos/changes/archive。",
};

export const moduleOption: Text = {
  en: "The module that a new proposal changes (default: the only one, or core)",
  zh: "新提案所属的模块（默认：唯一的模块，或 core）",
};

export const launchSummary: Text = {
  en: "Mark a module as launched, after which code changes need a proposal.",
  zh: "把模块标记为已上线，此后改动代码需要提案。",
};

export const forExample = (command: string): Text => ({
  en: `For example: ${printable(command)}`,
  zh: `例如：${printable(command)}`,
});

export const missingFile = (path: string): Text => ({ en: `${path} is missing.`, zh: `缺少 ${path}。` });

export const startProposals: Text = {
  en: "A person can create it with: gatepost init --workflow proposals",
  zh: "可由用户运行以下命令创建：gatepost init --workflow proposals",
};

export const notJsonObject = (path: string): Text => ({
  en: `${path} does not hold a JSON object.`,
  zh: `${path} 的内容不是 JSON 对象。`,
});

export const mendJson: Text = { en: "Correct that file, then try again.", zh: "请修正该文件后重试。" };

export const noModules: Text = {
  en: "logos/logos-project.yaml lists no module.",
  zh: "logos/logos-project.yaml 没有列出任何模块。",
};

export const addModule: Text = {
  en: "Add this line to it, then try again: modules: [{ id: core, name: Core }]",
  zh: "请在其中加入这一行后重试：modules: [{ id: core, name: Core }]",
};

export const severalModules = (ids: readonly string[]): Text => ({
  en: `This project has several modules; name one of ${listed(ids, 20)}.`,
  zh: `本项目有多个模块，请指定其中之一：${listed(ids, 20)}。`,
});

export const unknownModule = (id: string, ids: readonly string[]): Text => ({
  en: `There is no module "${printable(id)}". The modules are ${listed(ids, 20)}.`,
  zh: `没有模块“${printable(id)}”。现有模块：${listed(ids, 20)}。`,
});

export const badSlug = (slug: string, most: number): Text => ({
  en: `"${printable(slug)}" cannot name a proposal. A slug has up to ${most} lower-case letters, digits and hyphens, ` +
    `does not start with a hyphen, and is not "archive".`,
  zh: `“${
    printable(slug)
  }”不能用作提案名。slug 最多 ${most} 个字符，只含小写字母、数字和连字符，不以连字符开头，且不能是“archive”。`,
});

export const removeGuard = (command: string): Text => ({
  en: `Correct it, or if no proposal is under way, run: ${printable(command)}`,
  zh: `请修正该文件；若没有进行中的提案，可运行：${printable(command)}`,
});

export const alreadyActive = (slug: string): Text => ({
  en: `The proposal ${printable(slug)} is active, and a project has one at a time.`,
  zh: `提案 ${printable(slug)} 正处于活跃状态，一个项目同时只能有一个。`,
});

export const finishFirst = (quotedSlug: string): Text => ({
  en: `Carry on with it, or once the user agrees that it is finished: gatepost change archive ${printable(quotedSlug)}`,
  zh: `请继续该提案；或在用户确认完成后运行：gatepost change archive ${printable(quotedSlug)}`,
});

export const alreadyExists = (path: string): Text => ({
  en: `${printable(path)} already exists.`,
  zh: `${printable(path)} 已存在。`,
});

export const otherSlug = (slug: string): Text => ({
  en: `Choose another slug, or put the old proposal away: gatepost change archive ${slug}`,
  zh: `请换一个 slug，或先归档旧提案：gatepost change archive ${slug}`,
});

export const noSuchProposal = (slug: string): Text => ({
  en: `There is no proposal "${printable(slug)}" in logos/changes.`,
  zh: `logos/changes 中没有提案“${printable(slug)}”。`,
});

export const openProposals = (slugs: readonly string[]): Text =>
  slugs.length === 0
    ? { en: "Nothing is left to archive. See: gatepost status", zh: "没有可归档的提案。查看：gatepost status" }
    : { en: `Name one of: ${listed(slugs, 20)}`, zh: `请指定其中之一：${listed(slugs, 20)}` };

export const inAMinute: Text = {
  en: "Archives are named by the minute. Try again in the next one.",
  zh: "归档目录按分钟命名，请在下一分钟重试。",
};

export const opened = (slug: string, module: string, folder: string): Text => ({
  en: `Proposal ${slug} is active (module ${printable(module)}).\nNext: fill in proposal.md and tasks.md in ${folder}.`,
  zh: `提案 ${slug} 已激活（模块 ${printable(module)}）。\n下一步：填写 ${folder} 中的 proposal.md 和 tasks.md。`,
});

export const deltasWait: Text = {
  en: "Code may be changed now. Deltas wait until a person runs: gatepost approve plan",
  zh: "现在可以改动代码。delta 要等用户运行以下命令之后才能写：gatepost approve plan",
};

export const codeWaits: Text = {
  en: "Code and deltas wait until a person runs: gatepost approve plan",
  zh: "代码和 delta 都要等用户运行以下命令之后才能写：gatepost approve plan",
};

export const archived = (slug: string, path: string): Text => ({
  en: `Archived ${printable(slug)} as ${printable(path)}.`,
  zh: `已将 ${printable(slug)} 归档为 ${printable(path)}。`,
});

export const notReady = (module: string): Text => ({
  en: `The module ${printable(module)} is not ready to launch:`,
  zh: `模块 ${printable(module)} 还不能上线：`,
});

export const notPassed = (path: string): Text => ({
  en: `${path} does not contain the word PASS.`,
  zh: `${path} 中没有 PASS 一词。`,
});

export const supplyReports = (command: string): Text => ({
  en: `Supply the reports, or give a module that is already in use "bootstrap: adopted". Then run: ${
    printable(command)
  }`,
  zh: `请补齐报告；若模块早已投入使用，可为它加上“bootstrap: adopted”。然后运行：${printable(command)}`,
});

export const cannotEdit = (module: string): Text => ({
  en: `The lifecycle of ${printable(module)} cannot be set without rewriting other parts of logos/logos-project.yaml.`,
  zh: `无法在不改写 logos/logos-project.yaml 其他内容的前提下设置 ${printable(module)} 的 lifecycle。`,
});

export const launchByHand: Text = {
  en: 'Give that module a plain "lifecycle: initial" of its own, with no anchor or alias, then try again.',
  zh: "请给该模块单独写一行“lifecycle: initial”（不用锚点或别名），然后重试。",
};

export const launched = (module: string): Text => ({
  en: `The module ${printable(module)} is launched. Before changing code, run: gatepost change new <slug>`,
  zh: `模块 ${printable(module)} 已上线。改动代码前请运行：gatepost change new <slug>`,
});

export const alreadyLaunched = (module: string): Text => ({
  en: `The module ${printable(module)} was already launched.`,
  zh: `模块 ${printable(module)} 此前已上线。`,
});

export const updated = (path: string): Text => ({ en: `Updated ${path}`, zh: `已更新 ${path}` });

export const instructions: Text = {
  en: `## Change management

This project is launched, so a change to its code needs an active proposal.

- Start with \`gatepost change new <slug>\`, then fill in \`proposal.md\` and \`tasks.md\`.
- \`gatepost status\` gives the next step.
- Ask the user before you merge, verify, smoke-test, archive, deploy or \`git push\`, unless told to run unattended.`,
  zh: `## 变更管理

本项目已上线，改动代码需要有活跃的提案。

- 先运行 \`gatepost change new <slug>\`，再填写 \`proposal.md\` 和 \`tasks.md\`。
- \`gatepost status\` 会给出下一步。
- 除非用户要求无人值守运行，merge、verify、smoke、归档、部署和 \`git push\` 之前都要先询问用户。`,
};
