import { Fault } from "../core/fault.ts";
import { printable, type Text } from "../core/text.ts";
import { oneOf } from "../core/usage.ts";
import type { Colour, Command } from "../project/command.ts";
import { LOG_TYPES, type LogEntry, readLog } from "../project/log.ts";

const say = {
  typeOption: (types: readonly string[]): Text => ({
    en: `Only these: ${types.join(", ")}`,
    zh: `仅显示这些类型：${types.join("、")}`,
  }),
  emptyLog: { en: "Nothing has been logged that matches.", zh: "没有符合条件的记录。" },
  badSince: {
    en: "--since takes a date such as 2026-01-31, or an age such as 30m, 2h or 7d.",
    zh: "--since 需要 2026-01-31 这样的日期，或 30m、2h、7d 这样的时长。",
  },
  badLimit: { en: "--limit takes a whole number above 0.", zh: "--limit 需要大于 0 的整数。" },
};

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

const COLOURS: Readonly<Record<LogEntry["type"], Colour>> = {
  refusal: "red",
  approval: "green",
  check: "bold",
  notice: "yellow",
  error: "red",
};

function startOf(since: string): number {
  const [, count, unit = ""] = /^(\d+)([smhd])$/.exec(since) ?? [];
  const start = /^\d{4}-/.test(since) ? Date.parse(since) : Date.now() - Number(count) * (UNIT_MS[unit] ?? NaN);
  if (Number.isNaN(start)) throw new Fault("usage", say.badSince);
  return start;
}

export const command: Command = {
  args: "",
  summary: { en: "List past refusals, approvals and checks", zh: "列出过去的拒绝、批准和检查" },
  options: {
    "--type <types>": say.typeOption(LOG_TYPES),
    "--code <text>": { en: "Only codes that contain this text", zh: "仅显示包含此文本的代码" },
    "--host <host>": { en: "Only from this host", zh: "仅显示来自此宿主的记录" },
    "--session <id>": { en: "Only from this session", zh: "仅显示此会话的记录" },
    "--task <id>": { en: "Only about this task", zh: "仅显示此任务的记录" },
    "--since <when>": {
      en: "Only since a date, or an age such as 30m, 2h or 7d",
      zh: "起始日期，或 30m、2h、7d 这样的时长",
    },
    "--limit <n>": { en: "The newest N entries (default 50)", zh: "最新的 N 条（默认 50）" },
  },
  reports: true,
  examples: ["gatepost log", "gatepost log --type refusal --since 2h"],
  run({ project, value, values, report, paint }): Promise<number> {
    const types = values("type").map((type) => oneOf("--type", type, LOG_TYPES));
    const start = startOf(value("since") ?? "1970-01-01");
    const limit = Number(value("limit") ?? 50);
    if (!Number.isInteger(limit) || limit < 1) throw new Fault("usage", say.badLimit);
    const entries = readLog(project()).filter((entry) =>
      (types.length === 0 || types.includes(entry.type)) && Date.parse(entry.at) >= start &&
      entry.code.includes(value("code") ?? "") &&
      (["host", "session", "task"] as const).every((field) => [undefined, entry[field]].includes(value(field)))
    ).slice(-limit);
    const lines = entries.map(({ at, type, code, detail, host }) =>
      `${paint("dim", `${at.slice(0, 19)}Z`)}  ${paint(COLOURS[type], type.padEnd(8))}  ${
        printable(`${code}  ${detail}${host ? `  (${host})` : ""}`)
      }`
    );
    report({ entries }, lines.length > 0 ? lines : [say.emptyLog]);
    return Promise.resolve(0);
  },
};
