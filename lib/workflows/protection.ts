import * as say from "../model/messages/protection.ts";
import type { Project } from "../model/project.ts";
import { type Refusal, refuse } from "../model/verdict.ts";
import { shownPath } from "./subject.ts";

export const PLAN_REFUSAL = refuse("governance_person_required", say.planMarker, "spec_write", ["person"]);

export function personRefusal(command: string): Refusal {
  return { ...PLAN_REFUSAL, ...say.personsCommand(command) };
}

/** `editable`: a settings file, whose other keys the agent may change with a file tool. */
export function guardedRefusal(project: Project, path: string, editable = false): Refusal {
  const advice = (editable ? say.guardedSettings : say.guardedFile)(shownPath(project, path));
  return refuse("governance_state_protected", advice, "spec_write");
}
