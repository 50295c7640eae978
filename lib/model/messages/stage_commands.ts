import { listed, printable, type Text } from "../text.ts";

export const taskHelp = {
  summary: {
    en: "Start, resume, list or end a task: task start|resume ID, task list, task done|drop [ID]",
    zh: "开始、恢复、列出或结束任务：task start|resume ID、task list、task done|drop [ID]",
  },
  type: {
    en: "simple_change (default), important_change, incident or read_only",
    zh: "simple_change（默认）、important_change、incident 或 read_only",
  },
  spec: { en: "The path or URL of the spec that the task follows", zh: "任务所依据规格的路径或 URL" },
  parent: { en: "The task that this is a part of", zh: "本任务所属的父任务" },
  dependsOn: { en: "A task that must be done before this one is released", zh: "本任务发布前必须完成的任务" },
  require: { en: "A further kind of evidence that commits need", zh: "提交时额外需要的证据类型" },
} as const satisfies Record<string, Text>;

export const stageHelp: Text = {
  en: "Reopen stages, or validate them and put them up for approval: stage start|submit STAGE...",
  zh: "重新打开阶段，或校验后提请批准：stage start|submit 阶段...",
};

export const validateHelp: Text = {
  en: "Find what keeps stage documents from being accepted",
  zh: "找出阶段文档中妨碍验收的问题",
};

export const migrateHelp = {
  summary: { en: "Copy stage documents from .flowguard/ to docs/", zh: "把 .flowguard/ 中的阶段文档复制到 docs/" },
  apply: { en: "Write the documents", zh: "写入文档" },
  dryRun: { en: "Only list them (the default)", zh: "只列出（默认）" },
} as const satisfies Record<string, Text>;

export const approveHelp = {
  summary: {
    en: "Give a person's approval: stages, scope, plan, review, release, waiver or a refusal's id",
    zh: "由用户批准：阶段、scope、plan、review、release、waiver 或某次拒绝的 id",
  },
  skip: { en: "The stages do not apply, for this reason", zh: "这些阶段不适用，并说明理由" },
  inherit: { en: "The stages were settled elsewhere, as this says", zh: "这些阶段沿用已有结论，并说明出处" },
  reason: { en: "Why a waiver is needed", zh: "需要豁免的理由" },
} as const satisfies Record<string, Text>;

export const taskOption: Text = {
  en: "The task; by default the session's, else the only active one",
  zh: "任务；默认为本会话的任务，否则为唯一进行中的任务",
};

export const onlyForStart: Text = {
  en: 'Only "task start" sets a type, spec, parent, dependencies or evidence.',
  zh: "只有“task start”可以设置类型、规格、父任务、依赖或证据。",
};

export const active = (id: string, type: string, created: number): Text => ({
  en: `Task ${id} (${type}) is active${created > 0 ? `, with ${created} new stage documents` : ""}.`,
  zh: `任务 ${id}（${type}）进行中${created > 0 ? `，已新建 ${created} 份阶段文档` : ""}。`,
});

export const paused = (ids: readonly string[]): Text => ({
  en: `Paused: ${listed(ids)}.`,
  zh: `已暂停：${listed(ids)}。`,
});

export const closed = (id: string, completed: boolean): Text =>
  completed
    ? { en: `Task ${id} is completed.`, zh: `任务 ${id} 已完成。` }
    : { en: `Task ${id} is dropped; its documents stay.`, zh: `任务 ${id} 已放弃，其文档保留。` };

export const noTasks: Text = { en: "There are no tasks.", zh: "还没有任务。" };

export const notAStage = (word: string): Text => ({
  en: `"${printable(word)}" is no stage: give a number from 01 to 10, or a range such as 01-07.`,
  zh: `“${printable(word)}”不是阶段：请给出 01 到 10 的编号，或 01-07 这样的范围。`,
});

export const started = (stages: string): Text => ({ en: `In progress: ${stages}.`, zh: `进行中：${stages}。` });
export const submitted = (stages: string): Text => ({
  en: `Ready for approval: ${stages}.`,
  zh: `等待批准：${stages}。`,
});
export const valid = (stages: string): Text => ({ en: `Valid: ${stages}.`, zh: `校验通过：${stages}。` });

export const leftAlone = (stages: string): Text => ({
  en: `Approved before, and left alone: ${stages}.`,
  zh: `此前已批准，保持不变：${stages}。`,
});

export const readOnly = (id: string): Text => ({
  en: `A read-only task may only read and write specs. To change code: gatepost task start ${id} --type simple_change`,
  zh: `只读任务只能读取和编写规格。如需改代码：gatepost task start ${id} --type simple_change`,
});

export const fillIn = (paths: readonly string[], command: string): Text => ({
  en: `Fill these in, replacing each {{placeholder}}:\n  ${paths.join("\n  ")}\nThen run: ${command}`,
  zh: `请填写以下文档，替换每个 {{占位符}}：\n  ${paths.join("\n  ")}\n然后运行：${command}`,
});

export const whenReady = (stages: string, command: string): Text => ({
  en: `When the documents of ${stages} say what they should, run: ${command}`,
  zh: `阶段 ${stages} 的文档写好后，请运行：${command}`,
});

export const testsFirst: Text = {
  en: "Tests can be written now; other code waits until a person has approved stages 01-07.",
  zh: "现在就可以写测试；其他代码要等用户批准阶段 01-07 之后。",
};

export const codeOpen: Text = {
  en: 'Code can be written now. A commit also needs "gatepost check" to pass, and stages 08-09 approved.',
  zh: "可以写代码了。提交还需要通过“gatepost check”，且阶段 08-09 获得批准。",
};

export const releaseLeft: Text = {
  en: "The stages that a commit needs are approved; stage 10 is only for a release.",
  zh: "提交所需的阶段均已批准；阶段 10 只在发布时需要。",
};

export const commitNext: Text = {
  en: "The stages that a commit needs are approved. See what else it needs: gatepost status",
  zh: "提交所需的阶段均已批准。查看还缺什么：gatepost status",
};

export const nothingToMigrate: Text = {
  en: "There are no stage documents under .flowguard/.",
  zh: ".flowguard/ 下没有阶段文档。",
};

export const inTheWay = (paths: readonly string[]): Text => ({
  en: `Migration overwrites nothing, and these exist: ${listed(paths)}`,
  zh: `迁移不会覆盖任何文件，而以下文件已存在：${listed(paths)}`,
});

export const moveAway: Text = {
  en: "Move them away, then run: gatepost migrate --apply",
  zh: "请先移走它们，再运行：gatepost migrate --apply",
};

export const dryRun: Text = {
  en: "Nothing was written. To copy these, run: gatepost migrate --apply",
  zh: "尚未写入任何内容。如需复制，请运行：gatepost migrate --apply",
};

export const migrated: Text = {
  en: "The originals stay, and old approvals must be given again. Next: gatepost task list",
  zh: "原文件保留，旧的批准需要重新给出。下一步：gatepost task list",
};
