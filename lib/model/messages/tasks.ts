import { listed, printable, type Text } from "../text.ts";

export const unknownTask = (id: string): Text => ({
  en: `There is no task "${printable(id)}".`,
  zh: `没有名为“${printable(id)}”的任务。`,
});

export const listTasks: Text = { en: "See all tasks: gatepost task list", zh: "查看全部任务：gatepost task list" };

export const noActiveTask: Text = { en: "No task is active.", zh: "当前没有进行中的任务。" };

export const startTask = (id: string): Text => ({
  en: `Start a task, named after the work: gatepost task start ${id}`,
  zh: `请按工作内容命名并开始任务：gatepost task start ${id}`,
});

export const startOrResume = (id: string | undefined): Text =>
  id === undefined ? startTask("my-task") : {
    en: `Start a new task with "gatepost task start ID", or resume an open one: gatepost task resume ${id}`,
    zh: `请用“gatepost task start ID”开始新任务，或恢复已有任务：gatepost task resume ${id}`,
  };

export const severalTasks = (ids: readonly string[]): Text => ({
  en: `Several tasks are active: ${listed(ids)}.`,
  zh: `有多个进行中的任务：${listed(ids)}。`,
});

export const nameTask = (id: string): Text => ({
  en: `Name the one you mean, as in: --task ${id}`,
  zh: `请指明任务，例如：--task ${id}`,
});

export const badTaskId = (id: string): Text => ({
  en: `"${printable(id.slice(0, 120))}" is no task id: use up to 100 lower-case letters, digits and single hyphens.`,
  zh: `“${printable(id.slice(0, 120))}”不是合法的任务 id：只能用小写字母、数字和单个连字符，最多 100 个字符。`,
});

export const badSpec = (given: string): Text => ({
  en: `"${printable(given)}" is neither an http(s) URL nor a file or folder inside the project.`,
  zh: `“${printable(given)}”既不是 http(s) URL，也不是项目内的文件或目录。`,
});

export const writeSpec: Text = {
  en: "Write the spec first, under docs/ for instance, then give its path.",
  zh: "请先写好规格（例如放在 docs/ 下），再给出它的路径。",
};

export const cycle = (id: string, relative: string): Text => ({
  en: `${id} cannot build on ${relative}: parents and dependencies would form a cycle.`,
  zh: `${id} 不能依赖 ${relative}：父任务和依赖会形成循环。`,
});

export const waitsFor = (id: string, relatives: readonly string[]): Text => ({
  en: `Task ${id} still waits for ${listed(relatives)}.`,
  zh: `任务 ${id} 仍在等待 ${listed(relatives)}。`,
});

export const unfinished = (id: string, stages: string): Text => ({
  en: `Task ${id} is not done: stages ${stages} are not approved.`,
  zh: `任务 ${id} 尚未完成：阶段 ${stages} 未获批准。`,
});

export const finishOrDrop = (id: string, stages: string): Text => ({
  en:
    `Give the task up with "gatepost task drop ${id}", or fill those stages in and run: gatepost stage submit ${stages} --task ${id}`,
  zh: `可用“gatepost task drop ${id}”放弃，或填写后运行：gatepost stage submit ${stages} --task ${id}`,
});

export const badLegacyState = (path: string, cause: string): Text => ({
  en: `${printable(path)} is not FlowGuard's state: ${cause}`,
  zh: `${printable(path)} 不是合法的 FlowGuard 状态：${cause}`,
});

export const repairLegacyState: Text = {
  en: "Repair it, or move it away to migrate its documents as pending.",
  zh: "请修复它；或将它移走，相应文档会以 pending 状态迁移。",
};

export const renameFolder = (path: string): Text => ({
  en: `Rename ${printable(path)}.`,
  zh: `请重命名 ${printable(path)}。`,
});

export const readOnlyHasNoStages = (id: string): Text => ({
  en: `Task ${id} is read-only, and has no stages.`,
  zh: `任务 ${id} 是只读任务，没有阶段。`,
});
