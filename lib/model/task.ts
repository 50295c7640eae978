import type { EvidenceKind } from "./evidence.ts";

export const TASK_TYPES = ["read_only", "simple_change", "important_change", "incident"] as const;
export const TASK_STATUSES = ["active", "paused", "completed", "dropped"] as const;
export const SPEC_SYSTEMS = ["none", "spec-kit", "openspec", "superpowers", "external"] as const;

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
