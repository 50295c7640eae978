import type { Disk } from "../../model/machine.ts";
import { jsonObject } from "../../model/record.ts";
import { GUARD_FILE, isFolderSlug } from "./location.ts";

/** The file whose existence makes a proposal active. */
export interface Guard {
  readonly parsable: boolean;
  /** Nothing when the file names no proposal, or names a path instead of one. */
  readonly slug: string | undefined;
  readonly module: string | undefined;
}

export function readGuard(disk: Disk, root: string): Guard | undefined {
  const path = `${root}/${GUARD_FILE}`;
  if (disk.kind(path) === "missing") return undefined;
  const fields = jsonObject(disk.readText(path));
  const { activeChange, module } = fields ?? {};
  return {
    parsable: fields !== undefined,
    slug: typeof activeChange === "string" && isFolderSlug(activeChange) ? activeChange : undefined,
    module: typeof module === "string" ? module : undefined,
  };
}

export function guardText(slug: string, module: string, now: Date): string {
  return `${JSON.stringify({ activeChange: slug, module, createdAt: now.toISOString() }, null, 2)}\n`;
}
