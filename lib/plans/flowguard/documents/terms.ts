import { EVIDENCE_KINDS, type EvidenceKind } from "../../../checks/evidence.ts";
import type { Fields } from "./metadata.ts";
import { isTaskId } from "./stage.ts";

export const TASK_TYPES = ["read_only", "simple_change", "important_change", "incident"] as const;
export const TASK_STATUSES = ["active", "paused", "completed", "dropped"] as const;
const SPEC_SYSTEMS = ["none", "spec-kit", "openspec", "superpowers", "external"] as const;

/** A piece of work in one worktree, shared by the sessions that attach to it. */
export interface Task {
  /** Kebab-case; names the folder under `docs/features`. */
  readonly id: string;
  /** Names this task of this worktree in evidence rows. */
  readonly contextId: string;
  readonly type: typeof TASK_TYPES[number];
  readonly status: typeof TASK_STATUSES[number];
  readonly specSystem: typeof SPEC_SYSTEMS[number];
  /** A root-relative path, or a URL for `external`. */
  readonly specRef?: string;
  readonly parent?: string;
  readonly dependsOn: readonly string[];
  readonly requiredEvidence: readonly EvidenceKind[];
  readonly createdAt: string;
  readonly updatedAt: string;
}

/**
 * What a task commits itself to. The terms are rows of its requirements document, so they reach a fresh clone, and
 * loosening one undoes that document's approval.
 */
export type Terms = Pick<Task, "type" | "specSystem" | "specRef" | "parent" | "dependsOn" | "requiredEvidence">;

export function termsOf(fields: Fields): Terms {
  const list = (value: string | undefined): string[] => value?.split(",").map((item) => item.trim()) ?? [];
  return {
    // A mistyped type must not be the lenient one.
    type: fields.type ? TASK_TYPES.find((type) => type === fields.type) ?? "important_change" : "simple_change",
    specSystem: SPEC_SYSTEMS.find((system) => system === fields.specSystem) ?? "none",
    specRef: fields.specRef,
    parent: list(fields.parent).find(isTaskId),
    dependsOn: list(fields.dependsOn).filter(isTaskId),
    requiredEvidence: EVIDENCE_KINDS.filter((kind) => list(fields.requires).includes(kind)),
  };
}

export function termFields(terms: Terms): Fields {
  return {
    type: terms.type === "simple_change" ? undefined : terms.type,
    specSystem: terms.specSystem,
    specRef: terms.specRef,
    parent: terms.parent,
    dependsOn: terms.dependsOn.join(", ") || undefined,
    requires: terms.requiredEvidence.join(", ") || undefined,
  };
}
