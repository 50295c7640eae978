import { openForAppend, writeAll } from "../core/files.ts";
import { makeStateDir, type Place, WORK } from "./state.ts";

const ROTATE_BYTES = 1024 * 1024;

export const LOG_TYPES = ["refusal", "approval", "check", "notice", "error"] as const;

/** Holds program names, paths, codes and digests; never a raw command or its output. */
export interface LogEntry {
  readonly at: string;
  readonly type: typeof LOG_TYPES[number];
  /** A refusal's code, what was approved, a check's kind, or what was noticed. */
  readonly code: string;
  readonly detail: string;
  readonly host?: string;
  readonly session?: string;
  readonly task?: string;
}

/** Appends one line in one write, which needs no lock. The log is a record, so failing to keep it changes nothing. */
export function appendLog(project: Place, entry: Omit<LogEntry, "at">): void {
  try {
    const path = `${makeStateDir(project, WORK)}/log.jsonl`;
    const file = openForAppend(path);
    try {
      writeAll(
        file,
        `${JSON.stringify({ at: new Date().toISOString(), ...entry, detail: entry.detail.slice(0, 500) })}\n`,
      );
    } finally {
      file.close();
    }
    if (Deno.statSync(path).size > ROTATE_BYTES) Deno.renameSync(path, `${path}.1`);
  } catch {
    // A full or read-only disk must not turn a refusal into a crash, which hosts treat as a pass.
  }
}

/** Oldest first. A line cut short by a crash is skipped. */
export function readLog({ stateDir, machine }: Place): LogEntry[] {
  const lines = ["log.jsonl.1", "log.jsonl"].flatMap((name) =>
    machine.disk.readText(`${stateDir}/${WORK}/${name}`)?.split("\n") ?? []
  );
  return lines.flatMap((line): LogEntry[] => {
    try {
      const entry: LogEntry = JSON.parse(line);
      return [entry.at, entry.type, entry.code, entry.detail].every((part) => typeof part === "string") ? [entry] : [];
    } catch {
      return [];
    }
  });
}
