import * as z from "zod/mini";
import { Fault } from "../core/fault.ts";
import type { Project } from "../project/project.ts";
import { readStore, type Store, updateStore } from "../project/store.ts";
import type { Item } from "./item.ts";
import * as say from "./messages.ts";

export async function refusalItem(project: Project, id: string): Promise<Item> {
  const refusal = await findRefusal(project, id);
  if (!refusal) throw new Fault("unknown_refusal", say.unknownRefusal(id), say.seeLog);
  const summary = say.refusal(refusal.subject, refusal.code, refusal.at);
  return { name: id, summary, bound: refusal.digest, record: () => grantRefusal(project, id) };
}

const KEPT = 50;
const GRANT_MS = 24 * 60 * 60 * 1000;

/** A refusal that a person may lift. The call is known by its digest alone. */
export interface RefusalRecord {
  readonly id: string;
  readonly digest: string;
  readonly code: string;
  /** Programs, verbs, option names and paths, for the person who is asked. */
  readonly subject: string;
  readonly at: string;
  readonly grantedAt?: string;
}

interface Refusals {
  readonly refusals: readonly RefusalRecord[];
}

const STORE: Store<Refusals> = {
  file: "refusals.json",
  empty: { refusals: [] },
  schema(): ReturnType<Store<Refusals>["schema"]> {
    const text = z.string();
    const record = z.object({
      id: text,
      digest: text,
      code: text,
      subject: text,
      at: text,
      grantedAt: z.optional(text),
    });
    return z.object({ refusals: z.array(record) });
  },
};

export function refusalId(digest: string): string {
  return `r-${digest.slice(0, 8)}`;
}

export function isRefusalId(word: string): boolean {
  return /^r-[0-9a-f]{8}$/.test(word);
}

export async function findRefusal(project: Project, id: string): Promise<RefusalRecord | undefined> {
  return (await readStore(project, STORE)).refusals.find((record) => record.id === id);
}

export async function recordRefusal(
  project: Project,
  entry: Pick<RefusalRecord, "digest" | "code" | "subject">,
): Promise<void> {
  const record = { ...entry, id: refusalId(entry.digest), at: new Date().toISOString() };
  await updateStore(project, STORE, (stored) => ({
    refusals: [...stored.refusals.filter(({ id }) => id !== record.id), record].slice(-KEPT),
  }));
}

async function grantRefusal(project: Project, id: string): Promise<void> {
  const grantedAt = new Date().toISOString();
  await updateStore(project, STORE, (stored) => ({
    refusals: stored.refusals.map((record) => record.id === id ? { ...record, grantedAt } : record),
  }));
}

function grants(record: RefusalRecord, digest: string): boolean {
  return record.digest === digest && Date.now() - Date.parse(record.grantedAt ?? "") < GRANT_MS;
}

export async function isGranted(project: Project, digest: string): Promise<boolean> {
  return (await readStore(project, STORE)).refusals.some((record) => grants(record, digest));
}

/** Uses a grant up. Of two calls that race for it, only one is told `true`. */
export async function spendGrant(project: Project, digest: string): Promise<boolean> {
  let spent = false;
  await updateStore(project, STORE, (stored) => {
    const refusals = stored.refusals.filter((record) => !grants(record, digest));
    spent = refusals.length < stored.refusals.length;
    return spent ? { refusals } : stored;
  });
  return spent;
}
