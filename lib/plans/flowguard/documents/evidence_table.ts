import type { EvidenceRow } from "../../../checks/evidence.ts";
import type { Language } from "../../../core/text.ts";
import { cellsOf, isRule, lineEnding, linesOf, tableRow, tableRule } from "../../../core/markdown.ts";
import { EVIDENCE_END, EVIDENCE_START } from "./evidence_block.ts";
import { findTable } from "./metadata.ts";

/** Besides these last rows, the table keeps the newest one of each context and check. */
const RECENT_ROWS = 20;
const COLUMNS = 11;

const HEADING = { en: "## 11. Evidence", zh: "## 11. FlowGuard 检查证据" } as const;
const HEADER = {
  en: "| ID | Context | Kind | Producer | Result | Summary | Source | Code fingerprint | Time | Expires | State |",
  zh: "| ID | 上下文 | 类型 | 生产者 | 结果 | 摘要 | 来源引用 | 代码指纹 | 时间 | 随代码过期 | 状态 |",
} as const;

/** Formatters would pad the table and respell its cells, and so fail a check of the formatting after every check. */
const IGNORE_START = ["<!-- prettier-ignore-start -->", "<!-- deno-fmt-ignore-start -->"];
const IGNORE_END = ["<!-- deno-fmt-ignore-end -->", "<!-- prettier-ignore-end -->"];

/** Some lines as a paragraph with a blank line on either side, which is how formatters leave it. */
function spaced(lines: readonly string[]): string[] {
  const text = lines.join("\n").replace(/^\s*\n|\s+$/g, "");
  return text ? ["", ...text.split("\n"), ""] : [""];
}

function formatted(row: EvidenceRow): string {
  const time = row.at.replace(/(\.\d{3})Z$/, "$1000+00:00");
  const { id, context, kind, producer, result, summary, source, fingerprint } = row;
  return tableRow([id, context, kind, producer, result, summary, source, fingerprint, time, "True", "active"]);
}

/** Rows of the older, ten-column form have no context and stay as history. */
function pruned(rows: readonly string[]): string[] {
  const keys = rows.map((row, index) => {
    const cells = cellsOf(row) ?? [];
    return cells.length === COLUMNS ? `${cells[1]} ${cells[2]} ${cells[0]?.replace(/[^-]*$/, "")}` : String(index);
  });
  const newest = new Map(keys.map((key, index) => [key, index]));
  return rows.filter((_, index) => index >= rows.length - RECENT_ROWS || newest.get(keys[index] ?? "") === index);
}

/** The lines between the markers, with one more row. */
function extended(block: string, language: Language, row: EvidenceRow): string[] {
  const lines = Array.from(linesOf(block), (line) => line.text)
    .filter((line) => ![...IGNORE_START, ...IGNORE_END].includes(line.trim()));
  const first = lines.findIndex((line) => cellsOf(line));
  const rows = lines.filter((line) => {
    const [id = "ID"] = cellsOf(line) ?? [];
    return id !== "ID" && !isRule(id);
  });
  const above = first < 0 ? [...spaced(lines), HEADING[language]] : lines.slice(0, first);
  const below = first < 0 ? [] : lines.slice(first).filter((line) => !cellsOf(line));
  const table = [HEADER[language], tableRule(COLUMNS), ...pruned([...rows, formatted(row)])];
  return ["", ...spaced(above), ...IGNORE_START, ...spaced(table), ...IGNORE_END, ...spaced(below), ""];
}

/** Appends a row to the evidence block, making one if need be. The content fingerprint stays as it is. */
export function withEvidenceRow(text: string, row: EvidenceRow): string {
  const language = findTable(text)?.language ?? "en";
  const eol = lineEnding(text);
  const start = text.indexOf(EVIDENCE_START);
  const end = start < 0 ? -1 : text.indexOf(EVIDENCE_END, start);
  if (end >= 0) {
    const from = start + EVIDENCE_START.length;
    return text.slice(0, from) + extended(text.slice(from, end), language, row).join(eol) + text.slice(end);
  }
  const footer = /(?:\r\n?|\n)---(?:\r\n?|\n){2}\*\*(?:文档版本|Document version)\*\*/.exec(text)?.index ?? text.length;
  // Below a start marker that has lost its end, a new block would hide the text between them from the fingerprint.
  const at = start >= 0 && start < footer ? start : footer;
  const block = EVIDENCE_START + extended("", language, row).join(eol) + EVIDENCE_END;
  return text.slice(0, at) + eol + block + eol + text.slice(at);
}
