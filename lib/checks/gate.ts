import { askToApprove } from "../core/messages.ts";
import { type Advice, type Refusal, refuse } from "../core/refusal.ts";
import { commandLine } from "../core/words.ts";
import type { CommitContent } from "../git/commit.ts";
import { type Check, CHECK_KINDS } from "../project/checks_config.ts";
import type { Project } from "../project/project.ts";
import type { EvidenceKind, EvidenceReport, EvidenceState, Owner } from "./evidence.ts";
import * as say from "./messages.ts";

export type ContentGate = "git_commit" | "release";

interface Wishes {
  /** The kinds that the workflow wants whether or not a check gives them. */
  readonly always: readonly EvidenceKind[];
  readonly owner: Owner | undefined;
  readonly waived: boolean;
}

const MOST_NAMED_FILES = 20;

function checkOf({ config }: Project, kind: EvidenceKind): Check | undefined {
  const checks: Partial<Record<EvidenceKind, Check>> = config.checks;
  return checks[kind];
}

/** The kinds that a commit or release needs. A waiver stands in for the review, and never for a check. */
export function requiredEvidence(
  project: Project,
  gate: ContentGate,
  { always, owner, waived }: Wishes,
): EvidenceKind[] {
  const kinds: EvidenceKind[] = CHECK_KINDS.filter((kind) =>
    (always.includes(kind) || checkOf(project, kind)) && (kind !== "release_readiness" || gate === "release") &&
    (kind !== "semantic_review" || !waived)
  );
  if (gate === "release") kinds.push("user_acceptance");
  return [...new Set([...kinds, ...owner?.requiredEvidence ?? []])].filter((kind) =>
    !("skip" in (checkOf(project, kind) ?? {}))
  );
}

/** What a machine can do comes first, since a person's approval lapses with every fix that the checks call for. */
function nextEvidence(project: Project, missing: readonly EvidenceKind[]): Omit<Advice, "message"> {
  const runnable = missing.filter((kind) => checkOf(project, kind));
  if (runnable.length > 0) return { fix: say.runChecks(runnable.join(" ")) };
  const unset = missing.find((kind) => kind === "tests" || kind === "static_analysis");
  if (unset) return { fix: say.configureCheck(unset), needsPerson: true };
  const approvals = missing.map((kind) =>
    kind === "semantic_review" ? "review" : kind === "spec_verified" ? "scope" : "release"
  );
  return { fix: askToApprove([...new Set(approvals)].join(" ")), needsPerson: true };
}

/** CodeReview's clean report covers too little to count as a review. */
export function isAdvisory(review: EvidenceState): boolean {
  return review.state === "warning" && review.row.producer === "hook:codereview-cli";
}

function unreadableRefusal(gate: ContentGate, cause: string): Refusal {
  return refuse("governance_git_state_unavailable", say.gitUnreadable(gate, cause), "code_write", ["git_state"]);
}

export function evidenceRefusal(
  project: Project,
  gate: ContentGate,
  required: readonly EvidenceKind[],
  report: EvidenceReport,
): Refusal | undefined {
  if (!report.readable) return unreadableRefusal(gate, report.cause);
  const missing = required.filter((kind) => report.kinds[kind].state !== "valid");
  if (missing.length === 0) return undefined;
  const next = nextEvidence(project, missing);
  if (gate === "git_commit" && isAdvisory(report.kinds.semantic_review) && missing.join() === "semantic_review") {
    const advice = { message: say.advisoryReview(gate), ...next };
    return refuse("governance_semantic_review_advisory", advice, "code_write", missing);
  }
  const message = say.evidenceMissing(gate, missing.map((kind) => [kind, report.kinds[kind]]));
  return refuse("governance_evidence_required", { message, ...next }, "code_write", missing);
}

/** Evidence speaks of the worktree, so a commit of anything else was never checked. */
export function uncheckedRefusal({ root }: Project, content: CommitContent): Refusal | undefined {
  if (!content.readable) return unreadableRefusal("git_commit", content.cause);
  const { unchecked } = content;
  if (unchecked.length === 0) return undefined;
  const files = unchecked.length > MOST_NAMED_FILES ? ["-A"] : ["--", ...unchecked];
  const advice = say.uncheckedContent(unchecked, commandLine(["git", "-C", root, "add", ...files]));
  return refuse("governance_commit_unchecked", advice, "code_write", ["checked_content"]);
}
