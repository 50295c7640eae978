import { EVIDENCE_KINDS } from "../../model/evidence.ts";
import { SPEC_SYSTEMS, type Task, TASK_TYPES } from "../../model/task.ts";
import { isTaskId } from "./location.ts";
import type { Fields } from "./metadata.ts";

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
