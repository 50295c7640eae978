import { migrateFirst } from "../model/messages/gates.ts";
import type { Project } from "../model/project.ts";
import type { Advice } from "../model/verdict.ts";
import { LEGACY_STATE } from "../state/project.ts";

/** A project that still keeps its documents in FlowGuard's older layout is told to move them before anything else. */
export function migrationAdvice({ root, machine: { disk } }: Project): Pick<Advice, "fix"> | undefined {
  const waiting = disk.kind(`${root}/${LEGACY_STATE}`) === "file" && disk.kind(`${root}/docs/features`) === "missing";
  return waiting ? { fix: migrateFirst } : undefined;
}
