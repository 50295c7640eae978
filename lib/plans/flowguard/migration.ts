import * as z from "zod/mini";
import type { Disk } from "../../core/disk.ts";
import { causeOf, Fault } from "../../core/fault.ts";
import { lineEnding } from "../../core/markdown.ts";
import { proseOf } from "./documents/evidence_block.ts";
import { type Fields, findTable, metadataSection, withFields } from "./documents/metadata.ts";
import {
  isProjectStage,
  isTaskId,
  LEGACY_FOLDER,
  STAGE_IDS,
  type StageId,
  stagePath,
  type StageStatus,
} from "./documents/stage.ts";
import type { Read } from "./documents/statuses.ts";
import * as say from "./messages.ts";

const STATE = z.object({ stages: z.optional(z.record(z.string(), z.object({ status: z.optional(z.string()) }))) });
/** The old approvals were typed by agents, so each one is put to a person again. */
const ONCE_DONE = ["accepted", "skipped", "overridden", "pending_acceptance"];

/** Paths are relative to the project root. */
export interface Move {
  readonly from: string;
  readonly to: string;
  readonly status: StageStatus;
  readonly text: string;
}

function oldState(read: Read, path: string): z.output<typeof STATE> {
  const text = read(path)?.trimStart() ?? "{}";
  try {
    return STATE.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof SyntaxError ? causeOf(error) : "stages.*.status";
    throw new Fault("migration_failed", say.badLegacyState(path, cause), say.repairLegacyState);
  }
}

function withMetadata(text: string, fields: Fields): string {
  if (findTable(text)) return withFields(text, { ...fields, approval: "", upstream: "", content: "" });
  const eol = lineEnding(text);
  const section = metadataSection("zh", fields).join(eol);
  const at = [...proseOf(text)].find((line) => line.text.startsWith("## 2."))?.start;
  return at === undefined ? text + eol + eol + section : text.slice(0, at) + section + eol + text.slice(at);
}

function movesOf(read: Read, taskId: string | undefined): Move[] {
  const home = taskId ? `${LEGACY_FOLDER}/features/${taskId}` : `${LEGACY_FOLDER}/project`;
  const { stages } = oldState(read, taskId ? `${home}/state.json` : `${home}.json`);
  return STAGE_IDS.filter((stage) => isProjectStage(stage) === !taskId).flatMap((stage: StageId): Move[] => {
    const from = `${home}/${taskId ? "artifacts/" : ""}${stage}.md`;
    const text = read(from);
    if (text === undefined) return [];
    const old = stages?.[stage.slice(3)]?.status ?? "";
    const status = old === "in_progress" ? old : ONCE_DONE.includes(old) ? "pending_acceptance" : "pending";
    const fields = { task: taskId, stage, status, specSystem: "none", source: from };
    return [{ from, to: stagePath(taskId ?? "", stage), status, text: withMetadata(text, fields) }];
  });
}

/** The documents that FlowGuard's older `.flowguard/` layout becomes. */
export function planMigration(disk: Disk, root: string, read: Read): Move[] {
  const features = `${LEGACY_FOLDER}/features`;
  const ids = disk.list(`${root}/${features}`).filter((id) => disk.kind(`${root}/${features}/${id}`) === "directory");
  const misnamed = ids.find((id) => !isTaskId(id));
  if (misnamed) {
    throw new Fault("migration_failed", say.badTaskId(misnamed), say.renameFolder(`${features}/${misnamed}`));
  }
  return [undefined, ...ids].flatMap((id) => movesOf(read, id));
}
