import { FEATURES_FOLDER, PROJECT_FOLDER } from "../../documents/stages/location.ts";
import { headCommit } from "../../git/queries.ts";
import { uncommitted } from "../../git/review.ts";
import { CHECK_KINDS, type EvidenceKind, type EvidenceReport } from "../../model/evidence.ts";
import { Fault } from "../../model/fault.ts";
import * as say from "../../model/messages/approvals.ts";
import type { Project } from "../../model/project.ts";
import type { Task } from "../../model/task.ts";
import { STANDING } from "../../state/approvals.ts";
import { updateStore } from "../../state/store.ts";
import { loadEvidence, presentContent, recordEvidenceOf } from "../evidence.ts";
import type { Item } from "./item.ts";
import { filesText } from "./scope_text.ts";

const MAX_REVIEW_LINES = 2000;
const MAX_NEW_FILES = 100;

type Present = Extract<EvidenceReport, { readable: true }>;

async function present(project: Project, task: Task | undefined): Promise<Present> {
  const report = await loadEvidence(project, task);
  if (report.readable) return report;
  throw new Fault("governance_git_state_unavailable", say.noFingerprint(report.cause), say.repairGit);
}

/** Records a person's passes for the content that was shown, and for no other. */
async function vouch(
  project: Project,
  task: Task | undefined,
  kinds: readonly EvidenceKind[],
  shown: string,
  source: string,
): Promise<void> {
  const content = await presentContent(project, task);
  if (content.fingerprint !== shown) throw new Fault("approval_outdated", say.changedMeanwhile, say.askAgain, 2);
  const summary = say.byPerson[project.language];
  for (const kind of kinds) {
    await recordEvidenceOf(project, content, { kind, producer: "person", result: "pass", summary, source });
  }
}

export async function reviewItem(project: Project, task: Task | undefined): Promise<Item> {
  const { fingerprint } = await present(project, task);
  const { changed, added, patch } = await uncommitted(project.root, task ? [FEATURES_FOLDER, PROJECT_FOLDER] : []);
  const fresh = added.slice(0, MAX_NEW_FILES).map((path) => {
    const text = filesText(project, path);
    return text.includes("\0") ? `\n==> ${path} <==` : text.trimEnd().replace(/\n(?!==> )/g, "\n+");
  });
  const lines = (patch + fresh.join("")).trim().split("\n");
  const cut = lines.length > MAX_REVIEW_LINES || added.length > MAX_NEW_FILES;
  return {
    name: "review",
    summary: say.review([...changed, ...added], cut),
    text: lines.slice(0, MAX_REVIEW_LINES).join("\n"),
    isDiff: true,
    bound: fingerprint,
    record: (reference) => vouch(project, task, ["semantic_review"], fingerprint, reference),
  };
}

export async function releaseItem(project: Project, task: Task | undefined): Promise<Item> {
  const { fingerprint, kinds } = await present(project, task);
  const { checks } = project.config;
  const states = CHECK_KINDS.filter((kind) => "run" in (checks[kind] ?? {})).map((kind) =>
    `${kind} ${kinds[kind].state}`
  );
  const head = (await headCommit(project.root))?.slice(0, 12);
  const { changed, added } = await uncommitted(project.root, [FEATURES_FOLDER, PROJECT_FOLDER]);
  return {
    name: "release",
    summary: say.release(head, changed.length + added.length, states),
    bound: fingerprint,
    async record(reference: string): Promise<void> {
      const readiness = checks.release_readiness ? [] : ["release_readiness"] as const;
      await vouch(project, task, [...readiness, "user_acceptance"], fingerprint, reference);
      await updateStore(project, STANDING, (standing) => ({ ...standing, release: fingerprint }));
    },
  };
}
