import { Fault, type Problem, unlessFault } from "../../../core/fault.ts";
import { cellsOf, type Line, lineEnding, tableRow, tableRule } from "../../../core/markdown.ts";
import type { Language, Text } from "../../../core/text.ts";
import { EVIDENCE_START, proseOf, withoutEvidence } from "./evidence_block.ts";
import * as say from "./messages.ts";
import { STAGE_STATUSES, stageAt, type StageStatus } from "./stage.ts";

/** In the order of the table. The rows from `type` to `source` are written only when they have a value. */
export const LABELS = {
  task: { en: "Task", zh: "任务" },
  parent: { en: "Parent task", zh: "父任务" },
  stage: { en: "Stage", zh: "阶段" },
  status: { en: "Stage status", zh: "阶段状态" },
  specSystem: { en: "Spec system", zh: "规格事实源" },
  specRef: { en: "Spec reference", zh: "原生产物" },
  type: { en: "Task type", zh: "任务类型" },
  dependsOn: { en: "Depends on", zh: "依赖任务" },
  requires: { en: "Extra evidence", zh: "附加证据" },
  source: { en: "Migrated from", zh: "迁移来源" },
  approval: { en: "Approval", zh: "批准依据" },
  upstream: { en: "Upstream fingerprint", zh: "前置指纹" },
  content: { en: "Content fingerprint", zh: "验收指纹" },
} as const satisfies Record<string, Text>;

export type Field = keyof typeof LABELS;
/** A field that is absent, empty or `-` has no value. */
export type Fields = Readonly<Partial<Record<Field, string>>>;

const FIELDS = Object.keys(LABELS) as Field[];
const BY_LABEL = new Map<string | undefined, Field>();
for (const field of FIELDS) BY_LABEL.set(LABELS[field].en, field).set(LABELS[field].zh, field);
const OPTIONAL: readonly Field[] = ["type", "dependsOn", "requires", "source"];
const NONE = "-";
const MAX_CHARACTERS = 1_000_000;
const MAX_LINES = 20_000;

export interface Row extends Line {
  readonly cells: readonly string[];
  readonly field: Field | undefined;
}

export interface Table {
  readonly language: Language;
  readonly rows: readonly Row[];
}

export interface StageDocument extends Table {
  readonly path: string;
  readonly text: string;
  /** As stored; fingerprints and the ledger have not had their say. */
  readonly status: StageStatus;
  readonly fields: Fields;
}

function asMetadata(rows: readonly Row[]): Table | undefined {
  const label = rows.find((row) => row.field === "status")?.cells[0];
  return label === undefined ? undefined : { language: label === LABELS.status.zh ? "zh" : "en", rows };
}

/** The first table with a status row. Other tables are the author's, whatever their labels. */
export function findTable(text: string): Table | undefined {
  let rows: Row[] = [];
  for (const line of proseOf(text)) {
    const cells = cellsOf(line.text);
    if (cells) {
      rows.push({ text: line.text, number: line.number, start: line.start, cells, field: BY_LABEL.get(cells[0]) });
    } else if (rows.length > 0) {
      const table = asMetadata(rows);
      if (table) return table;
      rows = [];
    }
  }
  return asMetadata(rows);
}

function rowsText(table: Table | undefined): string | undefined {
  return table?.rows.map((row) => row.text).join("\n");
}

function invalidDocument(path: string, line: number, { message, fix }: Problem): Fault {
  return new Fault("governance_stage_docs_invalid", say.located(path, line, message), fix);
}

/** Gives a stage document's text, unless reading it could take a gate past its deadline, where a call passes. */
export function withinLimits(path: string, text: string): string {
  const own = text.length > MAX_LINES ? withoutEvidence(text) : text;
  const tooLong = own.length > MAX_CHARACTERS ||
    (own.length > MAX_LINES && own.split(/\r\n?|\n/, MAX_LINES + 2).length > MAX_LINES + 1);
  if (tooLong) throw invalidDocument(path, 1, say.tooLong(MAX_LINES, MAX_CHARACTERS));
  return text;
}

/** Reads the stage document at a root-relative path. A broken table is a `Fault` that names file and line. */
export function parseDocument(path: string, text: string): StageDocument {
  const table = findTable(withinLimits(path, text));
  if (!table) throw invalidDocument(path, 1, say.noTable);
  const { language, rows } = table;
  // The fingerprint cannot see an evidence block, so one must not be able to hide or split a row.
  if (text.includes(EVIDENCE_START) && rowsText(findTable(withoutEvidence(text))) !== rowsText(table)) {
    throw invalidDocument(path, rows[0]?.number ?? 1, say.evidenceInTable);
  }
  const fields: Partial<Record<Field, string>> = {};
  for (const { field, cells, number } of rows) {
    if (!field) continue;
    const label = cells[0] ?? "";
    const value = cells[1];
    const expected = LABELS[field][language];
    if (label !== expected) throw invalidDocument(path, number, say.mixedLabels(expected, value ?? NONE));
    if (field in fields || cells.length > 2) throw invalidDocument(path, number, say.badRow(label));
    fields[field] = value === NONE || value === "" ? undefined : value;
  }

  const wrong = (field: Field, wanted: string): Fault => {
    const line = (rows.find((row) => row.field === field) ?? rows[0])?.number ?? 1;
    const label = LABELS[field][language];
    return invalidDocument(path, line, say.badValue(label, fields[field] ?? NONE, wanted));
  };
  const place = stageAt(path);
  const status = STAGE_STATUSES.find((name) => name === fields.status);
  if (!status) throw wrong("status", "in_progress");
  if (place && fields.stage !== place.stage) throw wrong("stage", place.stage);
  if (place?.stage === "01-requirements" && fields.task !== place.taskId) throw wrong("task", place.taskId ?? NONE);
  return { language, rows, path, text, status, fields };
}

/** As `parseDocument`, for callers to whom a missing or broken document simply says nothing. */
export function soundDocument(path: string, text: string | undefined): StageDocument | undefined {
  return unlessFault(() => text === undefined ? undefined : parseDocument(path, text));
}

function fieldRow(language: Language, field: Field, value: string | undefined): string {
  return tableRow([LABELS[field][language], value || NONE]);
}

/** The metadata section of a new document, as lines. */
export function metadataSection(language: Language, fields: Fields): string[] {
  const shown = FIELDS.filter((field) => fields[field] || !OPTIONAL.includes(field));
  return [
    { en: "### 1.3 Stage information", zh: "### 1.3 FlowGuard 阶段信息" }[language],
    "",
    // Padding these rows would change the fingerprint of a Chinese document.
    "<!-- prettier-ignore -->",
    tableRow({ en: ["Field", "Value"], zh: ["字段", "值"] }[language]),
    tableRule(2),
    ...shown.map((field) => fieldRow(language, field, fields[field])),
    "",
  ];
}

function withField(text: string, field: Field, value: string | undefined): string {
  const { language, rows } = findTable(text) ?? { language: "en", rows: [] };
  const written = fieldRow(language, field, value);
  const row = rows.find((candidate) => candidate.field === field);
  if (row) return text.slice(0, row.start) + written + text.slice(row.start + row.text.length);
  const later = FIELDS.slice(FIELDS.indexOf(field));
  const next = rows.find((candidate) => candidate.field && later.includes(candidate.field));
  if (next) return text.slice(0, next.start) + written + lineEnding(text) + text.slice(next.start);
  const last = rows.at(-1);
  const end = last ? last.start + last.text.length : text.length;
  return text.slice(0, end) + lineEnding(text) + written + text.slice(end);
}

/** Writes these rows of the metadata table, unpadded, adding any that it lacks. Every other byte stays. */
export function withFields(text: string, fields: Fields): string {
  return FIELDS.filter((field) => field in fields).reduce((done, field) => withField(done, field, fields[field]), text);
}
