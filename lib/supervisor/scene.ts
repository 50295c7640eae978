import type { EvidenceReport } from "../checks/evidence.ts";
import type { Call } from "../core/effect.ts";
import type { ToolUse } from "../core/event.ts";
import type { Refusal } from "../core/refusal.ts";
import type { Text } from "../core/text.ts";
import type { Todo } from "../hosts/todos.ts";
import type { Excerpt, UsageSample } from "../hosts/usage.ts";
import type { Project } from "../project/project.ts";
import type { Limits } from "./config.ts";

/** One event's surroundings. The gate and the host come in as functions, so that no rule depends on either. */
export interface Scene {
  readonly project: Project;
  /** Already known to be fit for a path. */
  readonly session: string;
  readonly now: number;
  /** When the session was first seen. */
  readonly startedAt: number;
  readonly limits: Limits;
  readonly gate: {
    call(tool: ToolUse): Promise<Call>;
    evidence(): Promise<EvidenceReport>;
    nextStep(): Promise<{ readonly text: Text; readonly needsPerson: boolean }>;
  };
  readonly host: {
    readonly name: string | undefined;
    /** Whether agent teams are switched on. */
    readonly teams: boolean;
    todos(): readonly Todo[];
    /** What the model itself wrote in this session's transcript, from a byte and a time on. */
    said(offset: number, since: number): Excerpt<string>;
    /** Where the event's subagent begins in its transcript. */
    usageStart(): number;
    usage(offset: number): Excerpt<UsageSample>;
    /** Whether a tool only waits for, or looks in on, background work. */
    polls(tool: ToolUse): boolean;
    /** The skill that a call invokes, with its arguments. */
    skill(tool: ToolUse): { readonly name: string; readonly args: string } | undefined;
  };
}

/** A reply in no language yet. `context` is for the model, `notice` for the person. */
export type Answer =
  | { readonly kind: "pass"; readonly context?: readonly Text[]; readonly notice?: readonly Text[] }
  | { readonly kind: "hold"; readonly lines: readonly Text[] }
  | Refusal;
