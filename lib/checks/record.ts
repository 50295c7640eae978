import { sha256 } from "../core/digest.ts";
import { Fault } from "../core/fault.ts";
import { surveyProject } from "../git/survey.ts";
import type { Project } from "../project/project.ts";
import { withLock, WORK } from "../project/state.ts";
import {
  EVIDENCE_KINDS,
  type EvidenceKind,
  type EvidenceReport,
  type EvidenceRow,
  type EvidenceState,
  type Owner,
  rulingRow,
} from "./evidence.ts";
import { changedBetween, keepManifest, keptManifest, type Manifest, manifestOf } from "./manifest.ts";
import { addEvidenceRow, evidenceRows } from "./store.ts";

const MANIFESTS = `${WORK}/manifests`;

const STATES = { pass: "valid", fail: "failed", warning: "warning" } as const;

export type EvidenceEntry = Pick<EvidenceRow, "kind" | "producer" | "result" | "summary" | "source">;

/** What a task's evidence is bound to at one moment; without a task, the worktree's own. */
export interface Content {
  readonly owner: Owner | undefined;
  readonly manifest: Manifest;
  readonly fingerprint: string;
}

function contextOf(owner: Owner | undefined): string {
  return owner?.contextId ?? "worktree";
}

/** A `Fault` when any of it cannot be read. */
export async function presentContent(project: Project, owner: Owner | undefined): Promise<Content> {
  const manifest = await manifestOf(await surveyProject(project), owner);
  return { owner, manifest, fingerprint: await sha256(manifest) };
}

/** Whether each kind of evidence holds for the present content. */
export async function loadEvidence(project: Project, owner: Owner | undefined): Promise<EvidenceReport> {
  try {
    const [{ manifest, fingerprint }, rows] = await Promise.all([
      presentContent(project, owner),
      evidenceRows(project, contextOf(owner)),
    ]);
    const changes = new Map<string, string[]>();
    const changedSince = (earlier: string): string[] => {
      const known = changes.get(earlier) ??
        changedBetween(keptManifest(project, MANIFESTS, earlier) ?? manifest, manifest);
      changes.set(earlier, known);
      return known;
    };
    const stateOf = (kind: EvidenceKind): EvidenceState => {
      const row = rulingRow(rows.filter((row) => row.kind === kind), fingerprint);
      if (!row) return { state: "missing" };
      if (row.fingerprint === fingerprint) return { state: STATES[row.result], row };
      return { state: "stale", row, changed: changedSince(row.fingerprint) };
    };
    const kinds = Object.fromEntries(EVIDENCE_KINDS.map((kind) => [kind, stateOf(kind)]));
    return { readable: true, fingerprint, kinds: kinds as Record<EvidenceKind, EvidenceState> };
  } catch (error) {
    if (error instanceof Fault) return { readable: false, cause: error.text[project.language] };
    throw error;
  }
}

/** Stores a row about `content`. The stores alone decide the gates. */
export function storeEvidence(project: Project, content: Content, entry: EvidenceEntry): Promise<EvidenceRow> {
  const { owner, manifest, fingerprint } = content;
  const id = `${entry.kind}-${crypto.randomUUID().slice(-12)}`;
  keepManifest(project, MANIFESTS, fingerprint, manifest);
  return addEvidenceRow(project, { id, context: contextOf(owner), ...entry, fingerprint });
}

/** Stores a row about `content`, and lets its owner note it. */
export function recordEvidenceOf(project: Project, content: Content, entry: EvidenceEntry): Promise<EvidenceRow> {
  return withLock(project, async () => {
    const row = await storeEvidence(project, content, entry);
    content.owner?.note(row);
    return row;
  });
}

/** Records a row about the present content. */
export async function recordEvidence(
  project: Project,
  owner: Owner | undefined,
  entry: EvidenceEntry,
): Promise<EvidenceRow> {
  return await recordEvidenceOf(project, await presentContent(project, owner), entry);
}

/** The last word on each kind, without asking Git whether it is still fresh. */
export async function evidenceHint(
  project: Project,
  owner: Owner | undefined,
): Promise<Partial<Record<EvidenceKind, EvidenceRow>>> {
  const rows = await evidenceRows(project, contextOf(owner));
  return Object.fromEntries(EVIDENCE_KINDS.flatMap((kind) => {
    const row = rulingRow(rows.filter((row) => row.kind === kind));
    return row ? [[kind, row]] : [];
  }));
}
