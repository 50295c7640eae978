import type { Problem } from "../../core/fault.ts";
import { askToApprove, closed, type GatedAction } from "../../core/messages.ts";
import type { Advice } from "../../core/refusal.ts";
import { joinText, listed, printable, type Text } from "../../core/text.ts";
import { aside } from "../source.ts";
import { located } from "./documents/messages.ts";
import type { StageState, StageStatus } from "./documents/stage.ts";
import type { Task } from "./documents/terms.ts";

export const renewed: Text = { en: "unchanged; an earlier stage changed", zh: "内容未变，前置阶段有改动" };

export const stage = (status: StageStatus, path: string, reason?: string, extent?: Text): Text => {
  const [en, zh] = status === "skipped"
    ? ["Skip", "跳过"]
    : status === "inherited"
    ? ["Inherit", "继承"]
    : ["Accept", "验收"];
  const why = reason ? `: ${printable(reason)}` : "";
  return {
    en: `${en} ${path}${extent ? ` (${extent.en})` : ""}${why}`,
    zh: `${zh} ${path}${extent ? `（${extent.zh}）` : ""}${why}`,
  };
};

export const scope = (spec: string, extent: Text): Text => ({
  en: `Accept the scope in ${printable(spec)} (${extent.en})`,
  zh: `批准 ${printable(spec)} 中的范围（${extent.zh}）`,
});

export const waitsFor = (stage: string, task: string, stages: string): Text => ({
  en: `${stage} builds on stages ${stages} of task ${task}, which are not approved.`,
  zh: `${stage} 依赖任务 ${task} 的阶段 ${stages}，它们尚未获批准。`,
});

export const firstRun = (command: string): Text => ({ en: `First: ${command}`, zh: `请先运行：${command}` });

export const firstRunOrUnlist = (command: string, task: string): Text => ({
  en: `If ${task} has shipped already, take its row out of the release content. Otherwise, first: ${command}`,
  zh: `若 ${task} 已经发布过，请从发布内容中删去它那一行；否则请先运行：${command}`,
});

export const noReleaseScope: Text = {
  en: "The table of release content is empty or broken, and even a skipped release needs it.",
  zh: "发布内容表为空或有误；即使跳过该阶段也需要它。",
};

export const notReady = (issues: Text): Text => ({
  en: `These documents are not ready:\n${issues.en}`,
  zh: `以下文档尚未就绪：\n${issues.zh}`,
});

export const fixOrSkip = (task: string): Text => ({
  en:
    `A stage that does not apply can be approved with --skip REASON. Correct the others, then: gatepost validate --task ${task}`,
  zh: `不适用的阶段可用 --skip 加理由批准。请修正其余文档，然后运行：gatepost validate --task ${task}`,
});

export const noSpec = (task: string): Text => ({
  en: `Task ${task} has no spec whose scope could be approved.`,
  zh: `任务 ${task} 没有可供批准范围的规格。`,
});

export const bindSpec = (task: string): Text => ({
  en: `Write the spec, then bind its path or URL: gatepost task start ${task} --spec docs/specs/${task}.md`,
  zh: `请先写规格，再绑定其路径或 URL：gatepost task start ${task} --spec docs/specs/${task}.md`,
});

export const noTask = (gate: GatedAction): Advice => ({
  message: closed(gate, "this session has no active task", "本会话没有进行中的任务"),
  fix: {
    en: "Start a task, named after the work: gatepost task start my-task\n" +
      '  For a typo or an incident, the person can waive the stages: gatepost approve waiver --reason "fix a typo"',
    zh: "请按工作内容命名并开始任务：gatepost task start my-task\n" +
      '  若只是改错字或处理事故，用户可以豁免各阶段：gatepost approve waiver --reason "修正错字"',
  },
});

export const readOnlyTask = (gate: GatedAction, id: string): Advice => ({
  message: closed(gate, `task ${id} is read-only`, `任务 ${id} 是只读任务`),
  fix: {
    en: `If the work has changed, say so: gatepost task start ${id} --type simple_change`,
    zh: `若工作性质已变，请重新声明：gatepost task start ${id} --type simple_change`,
  },
});

export const specMissing = (gate: GatedAction, id: string): Advice => ({
  message: closed(gate, `task ${id} is an important change with no spec`, `任务 ${id} 是重要变更，但没有规格`),
  fix: {
    en:
      `Write the spec, then bind its path or URL: gatepost task start ${id} --type important_change --spec docs/specs/${id}.md`,
    zh:
      `请先写好规格，再绑定其路径或网址：gatepost task start ${id} --type important_change --spec docs/specs/${id}.md`,
  },
});

export const noScope = (gate: GatedAction, id: string): Advice => ({
  message: closed(gate, `the scope of task ${id} is not approved`, `任务 ${id} 的范围尚未获批`),
  fix: askToApprove(`scope --task ${id}`),
  needsPerson: true,
});

export const LAPSES: Readonly<Record<NonNullable<StageState["lapse"]>, Text>> = {
  content: { en: "changed since it was approved", zh: "批准后内容已改动" },
  upstream: { en: "an earlier stage changed", zh: "前置阶段已改动" },
  unvouched: { en: "marked approved, but no person approved it here", zh: "标记为已批准，但没有用户的批准记录" },
};

export const stagesOpen = (gate: GatedAction, id: string, stages: string, lapsed: StageState | undefined): Text => {
  const lapse = lapsed?.lapse && LAPSES[lapsed.lapse];
  return closed(
    gate,
    `task ${id} still needs stage ${stages}${lapse ? ` (${lapsed.id}: ${lapse.en})` : ""}`,
    `任务 ${id} 尚缺阶段 ${stages}${lapse ? `（${lapsed.id}：${lapse.zh}）` : ""}`,
  );
};

export const fillIn = (paths: readonly string[], stages: string): Text => ({
  en: `${paths.length > 0 ? `Fill in ${listed(paths, 10)}, then run` : "Run"}: gatepost stage submit ${stages}`,
  zh: `${paths.length > 0 ? `请填写 ${listed(paths, 10)}，然后` : "请"}运行：gatepost stage submit ${stages}`,
});

export const unlisted = (id: string, path: string): Advice => ({
  message: closed("release", `the accepted stage 10 does not list task ${id}`, `已验收的阶段 10 未列出任务 ${id}`),
  fix: {
    en: `Bring ${path} up to date, with a row for ${id}, then run: gatepost stage submit 10`,
    zh: `请更新 ${path}，为 ${id} 添加一行，然后运行：gatepost stage submit 10`,
  },
});

export const openRelatives = (names: readonly string[]): Advice => {
  const first = names[0]?.split(":")[1];
  return {
    message: closed(
      "release",
      `related tasks are unfinished (${listed(names)})`,
      `相关任务尚未完成（${listed(names)}）`,
    ),
    fix: { en: `Finish them first: gatepost task resume ${first}`, zh: `请先完成它们：gatepost task resume ${first}` },
  };
};

export const unvouchedStages = (files: readonly string[], stages: string): Advice => ({
  message: closed(
    "git_commit",
    `no person approved ${listed(files)}, which would be committed as approved`,
    `${listed(files)} 将以“已批准”状态提交，但没有用户的批准记录`,
  ),
  fix: {
    en: `Put it back up for approval, and stage it again: gatepost stage submit ${stages}`,
    zh: `请重新提交审批并再次暂存：gatepost stage submit ${stages}`,
  },
});

export const migrateFirst: Text = {
  en: "Bring the documents in .flowguard/ over first: gatepost migrate",
  zh: "请先迁移 .flowguard/ 中的文档：gatepost migrate",
};

export const lapsed = (stages: readonly string[], command: string): Text => ({
  en: `Now invalidated: ${stages.join(", ")}. When the edits are done, ask the person to approve: ${command}`,
  zh: `以下阶段已失效（invalidated）：${stages.join("、")}。改完后请用户批准：${command}`,
});

export const leftBehind = (files: readonly string[], folders: readonly string[]): Text => ({
  en: `Not in that commit, though CI needs them: ${listed(files)}. Commit them too, after: git add -- ${
    folders.join(" ")
  }`,
  zh: `以下文档未随此次提交，但 CI 需要它们：${listed(files)}。请暂存后一并提交：git add -- ${folders.join(" ")}`,
});

export const notAStage = (word: string): Text => ({
  en: `"${printable(word)}" is no stage: give a number from 01 to 10, or a range such as 01-07.`,
  zh: `“${printable(word)}”不是阶段：请给出 01 到 10 的编号，或 01-07 这样的范围。`,
});

export const readOnly = (id: string): Text => ({
  en: `A read-only task may only read and write specs. To change code: gatepost task start ${id} --type simple_change`,
  zh: `只读任务只能读取和编写规格。如需改代码：gatepost task start ${id} --type simple_change`,
});

export const fillInThenSubmit = (paths: readonly string[], command: string): Text => ({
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

export const task = ({ id, type, specSystem, specRef }: Task): Text => {
  const spec = specRef ? `${specSystem} ${printable(specRef)}` : "none";
  return { en: `Task ${id} (${type}, spec: ${spec})`, zh: `任务 ${id}（${type}，规格：${spec}）` };
};

export const stagesRule: Text = {
  en: "Gatepost gates this project: code needs approved stages 01-07, a commit needs 08-09 and fresh checks, " +
    "a release a person's acceptance. Reading and docs/ are always open. See where things stand: gatepost status",
  zh: "本项目由 Gatepost 把关：写代码需 01-07 阶段获批，提交需 08-09 阶段及最新检查，发布需用户验收。" +
    "阅读和 docs/ 始终开放。查看现状：gatepost status",
};

export const discovery = (type: string, status: string, systems: readonly string[], selected = "none"): Text => ({
  en: `Project: ${type}; spec tools: ${systems.join(", ") || "none"}; selected: ${selected} (${status}).`,
  zh: `项目：${type}；规格工具：${systems.join("、") || "none"}；已选：${selected}（${status}）。`,
});

export const mustChoose: Text = {
  en: "Ask the person which spec tool is the source of truth.",
  zh: "请用户选择以哪个规格工具为事实源。",
};

export const unbound: Text = {
  en: "No task is bound. Classify the work (--type read_only, simple_change, important_change or incident) " +
    "before changing code or tests: gatepost task start my-task",
  zh: "尚未绑定任务。改动代码或测试前请先判定类型（--type read_only、simple_change、important_change 或 incident）" +
    "：gatepost task start my-task",
};

export const projectStages = (states: readonly string[]): Text => ({
  en: `Project stages: ${states.join(", ")}.`,
  zh: `项目阶段：${states.join("、")}。`,
});

export const recoverable = (id: string, parent: string | undefined, stage = "-"): Text => ({
  en: `Unfinished${parent ? `, a child of ${printable(parent)}` : ""}, next stage ${stage}: gatepost task resume ${id}`,
  zh: `未完成${parent ? `（父任务 ${printable(parent)}）` : ""}，下一阶段 ${stage}：gatepost task resume ${id}`,
});

export const moreTasks = (count: number): Text => ({
  en: `And ${count} more: gatepost task list`,
  zh: `另有 ${count} 个：gatepost task list`,
});

export const nextStage = (stage: string): Text => ({ en: `Next stage: ${stage}.`, zh: `下一阶段：${stage}。` });

export const reassess = (id: string): Text => ({
  en: `Task ${id} is bound. If this request changes its scope or its spec, update the documents or start another task.`,
  zh: `已绑定任务 ${id}。若此请求改变了范围或规格，请更新文档或另开任务。`,
});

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

export const waitsForTasks = (id: string, relatives: readonly string[]): Text => ({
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

export const scopeUnfinished = (id: string, stages: string): Problem => ({
  message: {
    en: `Task ${id} cannot be released: its stages ${stages} need work or a person's approval.`,
    zh: `任务 ${id} 还不能发布：其阶段 ${stages} 尚需修改或批准。`,
  },
  fix: {
    en: `Take its row out, or see what it needs: gatepost validate --task ${id}`,
    zh: `请删去它那一行，或查看它还缺什么：gatepost validate --task ${id}`,
  },
});

const MAX_LISTED = 30;

/** One line for each issue, with its file, line and fix. */
export function issueList(issues: readonly (Problem & { readonly path: string; readonly line: number })[]): Text {
  const lines = issues.slice(0, MAX_LISTED)
    .map(({ path, line, message, fix }) => located(path, line, joinText([message, fix], " ")));
  const more = issues.length - MAX_LISTED;
  return joinText(more > 0 ? [...lines, { en: `... and ${more} more.`, zh: `……另有 ${more} 处。` }] : lines);
}

export const fixThenRun = (command: string): Text => ({
  en: `Correct the documents, then run: ${command}`,
  zh: `请修正文档，然后运行：${command}`,
});

export const uncovered = (code: readonly string[], open: readonly string[], finished: readonly string[]): Text =>
  joinText([
    {
      en: `code changed with no waiver and no task that reaches 01-09 satisfied on this branch: ${listed(code)}`,
      zh: `代码有改动，但既没有豁免，也没有在本分支上满足 01-09 的任务：${listed(code)}`,
    },
    aside("not satisfied", "未满足", open),
    aside("finished before this branch", "在本分支之前已完成", finished),
  ], "");

export const newTask: Text = {
  en:
    "add this change to that task's 08-review.md and have it approved again, or give it its own: gatepost task start ID",
  zh: "把本次改动写入该任务的 08-review.md 并重新批准，或为它另建任务：gatepost task start ID",
};

export const addTask: Text = {
  en: "commit the task's approved documents under docs/, or have a person run: gatepost approve waiver --reason TEXT",
  zh: "提交 docs/ 下已批准的任务文档，或请人运行：gatepost approve waiver --reason 理由",
};

export const taskOption: Text = {
  en: "The task; by default the session's, else the only active one",
  zh: "任务；默认为本会话的任务，否则为唯一进行中的任务",
};

export const endTask: Text = {
  en: "All is committed. Unless a release is to follow, end the task: gatepost task done",
  zh: "改动均已提交。若接下来不发布，请结束任务：gatepost task done",
};

export const finished = (action: GatedAction, id: string): Advice => ({
  message: closed(action, `task ${id} is finished`, `任务 ${id} 已经完成`),
  fix: {
    en: `Start a task for the new work, or ask the person to open this one again: gatepost approve 01-07 --task ${id}`,
    zh: `请为新的工作另建任务，或请用户重新开启此任务：gatepost approve 01-07 --task ${id}`,
  },
  needsPerson: true,
});

export const reopen = (id: string): Text => ({
  en: `Open code again for the finished task ${id}`,
  zh: `为已完成的任务 ${id} 重新开放代码`,
});
