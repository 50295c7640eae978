import type { Agenda } from "../approvals/question.ts";
import type { EvidenceKind } from "../checks/evidence.ts";
import type { ContentGate } from "../checks/gate.ts";
import type { Action, RunEffect } from "../core/effect.ts";
import { Fault } from "../core/fault.ts";
import type { GatedAction } from "../core/messages.ts";
import { FLOWGUARD } from "../plans/flowguard/source.ts";
import { LOGOS_FILES, OPENLOGOS } from "../plans/openlogos/source.ts";
import type { Level, Plans, PlanSource } from "../plans/source.ts";
import { CHECK_KINDS, type CheckKind } from "../project/checks_config.ts";
import type { Invocation } from "../project/command.ts";
import { type Workflow, WORKFLOWS } from "../project/config.ts";
import type { Project } from "../project/project.ts";
import * as say from "./messages.ts";

/**
 * What an effect must pass.
 * - `git`: Git's other commands, such as a switch or a stash. `tag` and `tag_push` make and send a tag.
 * - `tool`: a tool whose effect is unknown. `outside`: a write outside the project.
 * - `merge`: a branch that `verify` is asked about.
 */
export type Gate = GatedAction | "git" | "history" | "push" | "tag" | "tag_push" | "tool" | "outside" | "merge";

export type Condition =
  | { readonly plan: Level }
  | { readonly checks: ContentGate }
  | { readonly approval: "policy" | "tests" }
  /** Nobody is asked while the gate `unless` is open. */
  | { readonly person: "once"; readonly unless?: Gate };

export type PathClass = "free" | "spec_write" | "test_write" | "code_write";

/** A workflow. */
export interface Policy {
  readonly plans?: PlanSource;
  /** A gate that is absent is free. */
  readonly requires: Readonly<Partial<Record<Gate, readonly Condition[]>>>;
  /** What running a known program, staging code and a call with nothing in it count as. */
  readonly counts: Readonly<Record<RunEffect["role"] | "staging" | "blank", Action>>;
  /** The root-relative files that are no code. A folder ends in a slash. */
  readonly specs: RegExp;
  /** Whether tests, and the paths that `paths.spec` and `paths.test` list, are told from code. */
  readonly sorts: boolean;
  /** A commit of nothing stricter needs no plan and no checks. */
  readonly exempts: PathClass;
  /** The evidence that is wanted even if no check gives it, and the checks that `doctor` misses. */
  readonly always: readonly EvidenceKind[];
  readonly expects: readonly CheckKind[];
  /** The words that `approve` takes, besides those of the plans. */
  readonly approves: readonly string[];
  /** A commit or release must be a command of its own. */
  readonly alone?: true;
  /** A refusal quotes the command. */
  readonly quotes?: true;
}

const ONCE: readonly Condition[] = [{ person: "once" }];
const UNLESS_RELEASED: readonly Condition[] = [{ person: "once", unless: "release" }];
const COMMIT: Condition = { checks: "git_commit" };
const MERGE: readonly Condition[] = [{ approval: "policy" }, { approval: "tests" }, COMMIT];
const RELEASE: Condition = { checks: "release" };

const USUAL = {
  counts: {
    allowed: "read",
    spec: "spec_write",
    test: "test_write",
    lint: "test_write",
    build: "code_write",
    openlogos: "code_write",
    staging: "read",
    blank: "code_write",
  },
  specs: /^(?:\.specify|openspec|docs)\//,
  sorts: true,
  exempts: "free",
  always: [],
} as const;

const PRESETS: Readonly<Record<Workflow, Policy>> = {
  stages: {
    ...USUAL,
    plans: FLOWGUARD,
    requires: {
      test_write: [{ plan: "active" }],
      code_write: [{ plan: "approved" }],
      git_commit: [{ plan: "reviewed" }, COMMIT],
      merge: [{ plan: "reviewed" }, ...MERGE],
      release: [{ plan: "released" }, RELEASE],
      ...{ git: ONCE, history: ONCE, push: ONCE, tool: ONCE, outside: ONCE },
      ...{ tag: UNLESS_RELEASED, tag_push: UNLESS_RELEASED },
    },
    counts: { ...USUAL.counts, staging: "code_write" },
    exempts: "spec_write",
    always: CHECK_KINDS,
    expects: ["tests", "static_analysis"],
    approves: ["review", "release", "waiver"],
    alone: true,
  },
  proposals: {
    ...USUAL,
    plans: OPENLOGOS,
    requires: {
      code_write: [{ plan: "active" }],
      release: [{ plan: "active" }],
      merge: [{ plan: "active" }, ...MERGE],
    },
    counts: { ...USUAL.counts, build: "test_write", spec: "code_write", openlogos: "spec_write", blank: "read" },
    specs: LOGOS_FILES,
    sorts: false,
    expects: [],
    approves: [],
    quotes: true,
  },
  checks: {
    ...USUAL,
    requires: { git_commit: [COMMIT], merge: MERGE, release: [RELEASE], tag_push: [RELEASE] },
    expects: ["tests"],
    approves: ["review", "release"],
  },
};

/** The project's workflow. With `require_plan`, a proposal counts only once it is approved. */
export function policyOf({ workflow, config }: Pick<Project, "workflow" | "config">): Policy {
  const preset = PRESETS[workflow];
  if (!config.requirePlan || preset.plans !== OPENLOGOS) return preset;
  const raised = Object.entries(preset.requires)
    .map(([gate, conditions]) => [gate, conditions.map((one) => "plan" in one ? { plan: "approved" } : one)]);
  return { ...preset, requires: Object.fromEntries(raised) };
}

export async function plansOf(project: Project): Promise<Plans | undefined> {
  return (await policyOf(project).plans?.load())?.PLANS;
}

/** The project, for a command that only one plan source has. */
export function projectWith({ project: open }: Invocation, source: PlanSource): Project {
  const project = open();
  if (policyOf(project).plans === source) return project;
  const wanted = WORKFLOWS.find((name) => PRESETS[name].plans === source) ?? "";
  throw new Fault("wrong_workflow", say.otherWorkflow(wanted, project.workflow), say.seeStatus);
}

export async function agendaOf(project: Project): Promise<Agenda> {
  return { project, subjects: policyOf(project).approves, plans: (await plansOf(project))?.approvals };
}

/** Takes the approvals that the worktree's documents hold, on the word of the person who runs `init`. */
export async function adoptPlans(project: Project): Promise<void> {
  await (await plansOf(project))?.adopt?.(project, "worktree");
}

/** Whether the workflow has any use for evidence, and so for commits that passed no gate. */
export function gatesCommits(project: Project): boolean {
  return policyOf(project).requires.git_commit !== undefined;
}
