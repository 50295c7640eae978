import { replaceFile } from "../core/files.ts";
import { makeStateDir, type Place, WORK } from "./state.ts";

const FILE = "last-tool-error.json";
const RECENT_MS = 60_000;

/** The name under which a corrupt state file is recorded, with that file's name as the preview. */
export const STATE_RECOVERY = "gatepost-state";

export interface LastError {
  readonly tool_name: string;
  /** Program names and paths, never a raw command. */
  readonly tool_input_preview: string;
  readonly error: string;
  readonly timestamp: string;
  readonly retry_count: number;
}

/** The last recorded error, if it is under a minute old. */
export function recentError({ stateDir, machine }: Place, now: number): LastError | undefined {
  try {
    const last: LastError = JSON.parse(machine.disk.readText(`${stateDir}/${WORK}/${FILE}`) ?? "");
    return now - Date.parse(last.timestamp) < RECENT_MS ? last : undefined;
  } catch {
    // This is where corruption is recorded, so its own has nowhere to go: the next error replaces it.
    return undefined;
  }
}

export function recordError(
  project: Place,
  { tool, preview, error }: { readonly tool: string; readonly preview: string; readonly error: string },
  now: number,
): void {
  const last = recentError(project, now);
  const entry: LastError = {
    tool_name: tool,
    tool_input_preview: preview.slice(0, 200),
    error: error.slice(0, 500),
    timestamp: new Date(now).toISOString(),
    retry_count: last?.tool_name === tool ? last.retry_count + 1 : 1,
  };
  replaceFile(`${makeStateDir(project, WORK)}/${FILE}`, `${JSON.stringify(entry, null, 2)}\n`, 0o600);
}
