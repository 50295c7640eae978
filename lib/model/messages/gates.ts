import type { EvidenceKind, EvidenceState } from "../evidence.ts";
import type { StageState } from "../stage.ts";
import { listed, printable, type Text } from "../text.ts";
import type { Advice } from "../verdict.ts";

export type Gate = "test_write" | "code_write" | "git_commit" | "release";

const CLOSED: Readonly<Record<Gate, Text>> = {
  test_write: { en: "Tests are closed", zh: "测试门禁未开" },
  code_write: { en: "Code is closed", zh: "代码门禁未开" },
  git_commit: { en: "Commits are closed", zh: "提交门禁未开" },
  release: { en: "Releases are closed", zh: "发布门禁未开" },
};

function closed(gate: Gate, en: string, zh: string): Text {
  return { en: `${CLOSED[gate].en}: ${en}.`, zh: `${CLOSED[gate].zh}：${zh}。` };
}

export const askToApprove = (what: string): Text => ({
  en: `Ask the person to approve: gatepost approve ${what}`,
  zh: `请用户批准：gatepost approve ${what}`,
});

export const noTask = (gate: Gate): Advice => ({
  message: closed(gate, "this session has no active task", "本会话没有进行中的任务"),
  fix: {
    en: "Start a task, named after the work: gatepost task start my-task\n" +
      '  For a typo or an incident, the person can waive the stages: gatepost approve waiver --reason "fix a typo"',
    zh: "请按工作内容命名并开始任务：gatepost task start my-task\n" +
      '  若只是改错字或处理事故，用户可以豁免各阶段：gatepost approve waiver --reason "修正错字"',
  },
});

export const readOnlyTask = (gate: Gate, id: string): Advice => ({
  message: closed(gate, `task ${id} is read-only`, `任务 ${id} 是只读任务`),
  fix: {
    en: `If the work has changed, say so: gatepost task start ${id} --type simple_change`,
    zh: `若工作性质已变，请重新声明：gatepost task start ${id} --type simple_change`,
  },
});

export const noSpec = (gate: Gate, id: string): Advice => ({
  message: closed(gate, `task ${id} is an important change with no spec`, `任务 ${id} 是重要变更，但没有规格`),
  fix: {
    en:
      `Write the spec, then bind its path or URL: gatepost task start ${id} --type important_change --spec docs/specs/${id}.md`,
    zh:
      `请先写好规格，再绑定其路径或网址：gatepost task start ${id} --type important_change --spec docs/specs/${id}.md`,
  },
});

export const noScope = (gate: Gate, id: string): Advice => ({
  message: closed(gate, `the scope of task ${id} is not approved`, `任务 ${id} 的范围尚未获批`),
  fix: askToApprove(`scope --task ${id}`),
  needsPerson: true,
});

export const LAPSES: Readonly<Record<NonNullable<StageState["lapse"]>, Text>> = {
  content: { en: "changed since it was approved", zh: "批准后内容已改动" },
  upstream: { en: "an earlier stage changed", zh: "前置阶段已改动" },
  unvouched: { en: "marked approved, but no person approved it here", zh: "标记为已批准，但没有用户的批准记录" },
};

export const stagesOpen = (gate: Gate, id: string, stages: string, lapsed: StageState | undefined): Text => {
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

export const gitUnreadable = (gate: Gate, cause: string): Advice => ({
  message: closed(gate, `Git's state cannot be read (${cause})`, `无法读取 Git 状态（${cause}）`),
  fix: { en: "See what Git reports, and mend it: git status", zh: "请查看并修复 Git 报告的问题：git status" },
});

export const advisoryReview = (gate: Gate): Text =>
  closed(
    gate,
    "the CodeReview report is only advisory, so a trusted review is still missing",
    "CodeReview 报告仅供参考，仍缺少可信的审查依据",
  );

export const evidenceState = (evidence: EvidenceState): Text => {
  switch (evidence.state) {
    case "missing":
      return { en: "no result yet", zh: "尚无结果" };
    case "valid":
      return { en: "passed", zh: "已通过" };
    case "failed":
      return { en: `failed: ${printable(evidence.row.summary)}`, zh: `未通过：${printable(evidence.row.summary)}` };
    case "warning":
      return {
        en: `not a pass: ${printable(evidence.row.summary)}`,
        zh: `不算通过：${printable(evidence.row.summary)}`,
      };
    case "stale": {
      const files = listed(evidence.changed);
      return files ? { en: `stale, changed: ${files}`, zh: `已过期，改动：${files}` } : { en: "stale", zh: "已过期" };
    }
  }
};

export const evidenceMissing = (gate: Gate, kinds: readonly (readonly [EvidenceKind, EvidenceState])[]): Text => {
  const list = (language: keyof Text): string =>
    kinds.map(([kind, state]) => `${kind} (${evidenceState(state)[language]})`).join("; ");
  return closed(
    gate,
    `a real result on the present content is needed for ${list("en")}`,
    `当前内容需要真实的检查结果：${list("zh")}`,
  );
};

export const runChecks = (kinds: string): Text => ({
  en: `Run the checks: gatepost check ${kinds}`,
  zh: `请运行检查：gatepost check ${kinds}`,
});

export const configureCheck = (kind: EvidenceKind): Text => ({
  en:
    `Ask the person to set checks.${kind} in gatepost.yaml to a command, or to { skip: REASON }; then run: gatepost check`,
  zh: `请用户在 gatepost.yaml 中把 checks.${kind} 设为一条命令或 { skip: 原因 }，然后运行：gatepost check`,
});

export const uncheckedContent = (files: readonly string[], command: string): Advice => ({
  message: closed(
    "git_commit",
    `what would be committed is not what was checked (${listed(files)})`,
    `将要提交的内容与检查过的内容不同（${listed(files)}）`,
  ),
  fix: { en: `Stage the checked content: ${command}`, zh: `请暂存检查过的内容：${command}` },
});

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

export const resumeFirst = (ids: readonly string[]): Text => ({
  en: ids.map((id) => `If this is the work of task ${id}: gatepost task resume ${id}`).join("\n  "),
  zh: ids.map((id) => `若这是任务 ${id} 的工作：gatepost task resume ${id}`).join("\n  "),
});
