import * as z from "zod/mini";
import { sha256 } from "../model/digest.ts";
import type { Project } from "../model/project.ts";
import { WORK } from "./location.ts";
import { readStore, type Store, updateStore } from "./store.ts";

const KEPT_SESSIONS = 50;
const KEPT_CALLS = 20;
/** A host may wait this long for the person's permission between its hook and the command. */
const CALL_MS = 60 * 60 * 1000;

interface Attachments {
  /** The task of every session that has none of its own. */
  readonly fallback?: string;
  readonly sessions: readonly { readonly session: string; readonly task: string }[];
}

/** A Gatepost command that a hook saw an agent about to run. */
interface Calls {
  readonly calls: readonly { readonly digest: string; readonly session: string; readonly at: number }[];
}

const ATTACHMENTS: Store<Attachments> = {
  file: `${WORK}/attachments.json`,
  empty: { sessions: [] },
  schema: () => {
    const text = z.string();
    return z.object({ fallback: z.optional(text), sessions: z.array(z.object({ session: text, task: text })) });
  },
};

const CALLS: Store<Calls> = {
  file: `${WORK}/own-calls.json`,
  empty: { calls: [] },
  schema: () => z.object({ calls: z.array(z.object({ digest: z.string(), session: z.string(), at: z.number() })) }),
};

export function readAttachments(project: Project): Promise<Attachments> {
  return readStore(project, ATTACHMENTS);
}

/** Attaches a session to a task or, given none, makes it the default. Gives the tasks that nobody is left on. */
export async function attach(project: Project, session: string | undefined, task: string): Promise<string[]> {
  const held = ({ fallback, sessions }: Attachments): string[] =>
    [fallback ?? [], sessions.map((entry) => entry.task)].flat();
  let before: string[] = [];
  const after = await updateStore(project, ATTACHMENTS, (stored) => {
    before = held(stored);
    if (session === undefined) return { ...stored, fallback: task };
    const others = stored.sessions.filter((entry) => entry.session !== session);
    return { ...stored, sessions: [...others, { session, task }].slice(-KEPT_SESSIONS) };
  });
  return [...new Set(before)].filter((id) => !held(after).includes(id));
}

function digestOf(args: readonly string[]): Promise<string> {
  return sha256(JSON.stringify(args));
}

export async function rememberCall(project: Project, session: string, args: readonly string[]): Promise<void> {
  const call = { digest: await digestOf(args), session, at: Date.now() };
  await updateStore(project, CALLS, ({ calls }) => ({
    calls: [...calls.filter((old) => old.digest !== call.digest || old.session !== session), call].slice(-KEPT_CALLS),
  }));
}

/** The sessions that were lately seen to run this command line, oldest first. */
export async function callersOf(project: Project, args: readonly string[]): Promise<string[]> {
  const digest = await digestOf(args);
  const { calls } = await readStore(project, CALLS);
  return calls.filter((call) => call.digest === digest && Date.now() - call.at < CALL_MS).map((call) => call.session);
}

/** Forgets one session's call, so that each run of a command line is matched with one sighting of it. */
export async function forgetCall(project: Project, session: string, args: readonly string[]): Promise<void> {
  const digest = await digestOf(args);
  await updateStore(project, CALLS, ({ calls }) => ({
    calls: calls.filter((call) => call.digest !== digest || call.session !== session),
  }));
}
