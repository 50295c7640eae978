import { contentFingerprint, upstreamFingerprint } from "../../../../lib/plans/flowguard/documents/fingerprint.ts";
import { isProjectStage, STAGE_IDS, stagePath } from "../../../../lib/plans/flowguard/documents/stage.ts";
import { stageTemplate } from "../../../../lib/plans/flowguard/documents/templates.ts";

export function blank(stage, language = "en", modules = []) {
  return stageTemplate(stage, { language, taskId: "demo", terms: { specSystem: "none" }, modules: () => modules });
}

/** The ten accepted documents of a task in FlowGuard's format, made without our own table writer. */
export async function flowGuardDocuments(taskId = "demo") {
  const files = {};
  const accepted = [];
  for (const stage of STAGE_IDS) {
    const scope = stage === "10-release"
      ? `\n## 3. 发布内容\n\n| 功能 (feature) | 版本 | 说明 |\n|:---|:---|:---|\n| ${taskId} | 1 | a \\| b |\n`
      : "";
    const inputs = stage === "10-release" ? [accepted[6], `${taskId}/${accepted[8]}`] : accepted;
    const upstream = isProjectStage(stage) && !scope ? "project" : await upstreamFingerprint(inputs);
    const text = (content) =>
      `# ${stage}\n\n### 1.3 FlowGuard 阶段信息\n\n| 字段 | 值 |\n|:---|:---|\n| 任务 | ${taskId} |\n| 父任务 | - |\n` +
      `| 阶段 | ${stage} |\n| 阶段状态 | accepted |\n| 规格事实源 | none |\n| 原生产物 | - |\n| 批准依据 | 用户确认 |\n` +
      `| 前置指纹 | ${upstream} |\n| 验收指纹 | ${content} |\n\n## 2. 正文\n\n内容\n${scope}\n---\n\n**文档版本**：V1\n`;
    const content = await contentFingerprint(text("-"));
    accepted.push(`${stage}:${content}`);
    files[stagePath(taskId, stage)] = text(content);
  }
  return files;
}

/** Pads every table's cells to one width, as Prettier does. */
export function realigned(text, width = 70) {
  const pad = (cell) => /^:?-+:?$/.test(cell) && cell.length > 1 ? ":".padEnd(width, "-") : cell.padEnd(width);
  return text.replace(
    /^\|(.*)\|(?=\r?$)/gm,
    (_, row) => `| ${row.split(/(?<!\\)\|/).map((cell) => pad(cell.trim())).join(" | ")} |`,
  );
}

export function evidenceRow(overrides = {}) {
  return {
    id: "tests-0123456789ab",
    context: "c1",
    kind: "tests",
    producer: "gatepost:check",
    result: "pass",
    summary: "3 passed",
    source: "command-sha256:00",
    fingerprint: "f".repeat(64),
    at: "2026-01-02T03:04:05.678Z",
    ...overrides,
  };
}
