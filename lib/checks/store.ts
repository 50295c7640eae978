import * as z from "zod/mini";
import { hasKind } from "../project/checks_config.ts";
import type { Project } from "../project/project.ts";
import { withLock, WORK } from "../project/state.ts";
import { readStore, type Store, updateStore } from "../project/store.ts";
import { EVIDENCE_KINDS, type EvidenceRow, isObserved, nameOf, PERSON } from "./evidence.ts";

/** Enough for the newest rows of some thirty tasks, or of a few where there are many checks. */
function mostRows({ config }: Project): number {
  return 200 + 8 * Object.keys(config.checks).length;
}

function rowsIn(file: string): Store<{ rows: EvidenceRow[] }> {
  return {
    file,
    empty: { rows: [] },
    schema: () =>
      z.object({
        rows: z.array(z.object({
          id: z.string(),
          context: z.string(),
          kind: z.enum(EVIDENCE_KINDS),
          check: z.optional(z.string()),
          staged: z.optional(z.literal(true)),
          producer: z.string(),
          result: z.enum(["pass", "fail", "warning"]),
          summary: z.string(),
          source: z.string(),
          fingerprint: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
          at: z.string().check(z.refine((time) => !Number.isNaN(Date.parse(time)))),
        })),
      }),
  };
}

const BY_MACHINE = rowsIn(`${WORK}/evidence.json`);
const BY_PERSON = rowsIn("evidence.json");

/** A sandboxed agent can write the work folder, so what is there never counts as a person's word. */
function isMachineRow({ kind, producer, result }: EvidenceRow, { config }: Project): boolean {
  if (producer === PERSON || kind === "user_acceptance") return false;
  const standsForPerson = kind === "semantic_review" || kind === "release_readiness";
  return !standsForPerson || result !== "pass" || hasKind(config, kind);
}

/** The rows of one context that can count, oldest first. */
export async function evidenceRows(project: Project, context: string): Promise<EvidenceRow[]> {
  const byMachine = (await readStore(project, BY_MACHINE)).rows.filter((row) => isMachineRow(row, project));
  const byPerson = (await readStore(project, BY_PERSON)).rows;
  return [...byMachine, ...byPerson].filter((row) => row.context === context)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** An observed warning is kept beside the last verdict, which it may not override. */
function slotOf(row: EvidenceRow): string {
  return `${row.context} ${nameOf(row)} ${row.staged} ${isObserved(row) && row.result === "warning"}`;
}

/** A failure stays until the next verdict, so that a run which began before it can still find it. */
function supersedes(row: EvidenceRow, other: EvidenceRow): boolean {
  return slotOf(other) === slotOf(row) && (row.result !== "warning" || other.result !== "fail");
}

/** Stores a row in place of the one that it supersedes. It is dated after all others, even if the clock went back. */
export function addEvidenceRow(project: Project, undated: Omit<EvidenceRow, "at">): Promise<EvidenceRow> {
  return withLock(project, async () => {
    const last = (await evidenceRows(project, undated.context)).at(-1);
    const row = { ...undated, at: new Date(Math.max(Date.now(), last ? Date.parse(last.at) + 1 : 0)).toISOString() };
    await updateStore(project, row.producer === PERSON ? BY_PERSON : BY_MACHINE, ({ rows }) => ({
      rows: [...rows.filter((other) => !supersedes(row, other)), row].slice(-mostRows(project)),
    }));
    return row;
  });
}
