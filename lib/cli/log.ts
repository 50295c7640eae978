import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/reports.ts";
import { printable } from "../model/text.ts";
import { LOG_TYPES, type LogEntry, readLog } from "../state/log.ts";
import type { Colour, Command } from "./command.ts";
import { oneOf } from "./usage.ts";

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
  summary: say.logSummary,
  options: {
    "--type <types>": say.typeOption(LOG_TYPES),
    "--code <text>": say.codeOption,
    "--host <host>": say.fromHostOption,
    "--session <id>": say.sessionOption,
    "--task <id>": say.taskOption,
    "--since <when>": say.sinceOption,
    "--limit <n>": say.limitOption,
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
