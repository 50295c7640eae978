import { openForAppend, writeAll } from "../core/files.ts";
import { makeStateDir } from "../project/state.ts";
import type { Scene } from "./scene.ts";
import { FOLDER, sessionName } from "./stores.ts";

export const REPLAYS = `${FOLDER}/replays`;
const MAX_BYTES = 5 * 2 ** 20;

/** Holds names, paths and digests; never a command, a prompt or output. */
export interface ReplayEntry {
  readonly event:
    | "agent_start"
    | "agent_stop"
    | "tool_start"
    | "tool_end"
    | "file_touch"
    | "intervention"
    | "hook_result"
    | "keyword_detected"
    | "skill_invoked"
    | "mode_change";
  readonly agent?: string;
  readonly agent_type?: string;
  readonly tool?: string;
  readonly digest?: string;
  readonly file?: string;
  readonly success?: boolean;
  readonly reason?: string;
  readonly mode?: string;
}

/** Appends one line in one write, which needs no lock. A full replay takes no more. */
export function appendReplay({ project, session, now, startedAt }: Scene, entry: ReplayEntry): void {
  const name = `agent-replay-${sessionName(session)}.jsonl`;
  const line = JSON.stringify(
    { t: Math.round((now - startedAt) / 100) / 10, ...entry },
    (_, value: unknown) => typeof value === "string" ? value.slice(0, 200) : value,
  );
  try {
    const file = openForAppend(`${makeStateDir(project, REPLAYS)}/${name}`);
    try {
      if (file.statSync().size < MAX_BYTES) writeAll(file, `${line}\n`);
    } finally {
      file.close();
    }
  } catch {
    // A replay is only a record: failing to keep it must not cost a refusal or a hold.
  }
}
