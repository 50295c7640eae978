import * as z from "zod/mini";
import { sha256 } from "../model/digest.ts";
import type { Project } from "../model/project.ts";
import { WORK } from "./location.ts";
import { readStore, type Store, updateStore } from "./store.ts";
import { textStore } from "./text_store.ts";

const DEFAULT = "default";
const KEPT_SESSIONS = 50;
const KEPT_CALLS = 20;
/** A host may wait this long for the person's permission between its hook and the command. */
const CALL_MS = 60 * 60 * 1000;

/** A Gatepost command that a hook saw an agent about to run. */
interface Calls {
  readonly calls: readonly { readonly digest: string; readonly session: string; readonly at: number }[];
}

/** Task ids, by session and for the default, with the latest last. */
const ATTACHMENTS = textStore(`${WORK}/attachments.json`);

const CALLS: Store<Calls> = {
  file: `${WORK}/own-calls.json`,
  empty: { calls: [] },
  schema: () => z.object({ calls: z.array(z.object({ digest: z.string(), session: z.string(), at: z.number() })) }),
};

function keyOf(session: string | undefined): string {
  return session === undefined ? DEFAULT : `session ${session}`;
}

/** The session's own task, then the default one, as far as there are any. */
export async function attachedTasks(project: Project, session: string | undefined): Promise<string[]> {
  const stored = await readStore(project, ATTACHMENTS);
  return [stored[keyOf(session)], stored[DEFAULT]].filter((id) => id !== undefined);
}

/** Every session that has a task of its own, the latest last. */
export async function attachedSessions(project: Project): Promise<{ session: string; task: string }[]> {
  const own = Object.entries(await readStore(project, ATTACHMENTS)).filter(([key]) => key !== DEFAULT);
  return own.map(([key, task = ""]) => ({ session: key.slice(keyOf("").length), task }));
}

/** Attaches a session to a task or, given none, makes it the default. Gives the tasks that nobody is left on. */
export async function attach(project: Project, session: string | undefined, task: string): Promise<string[]> {
  const key = keyOf(session);
  let before: (string | undefined)[] = [];
  const after = await updateStore(project, ATTACHMENTS, (stored) => {
    before = Object.values(stored);
    const others = Object.entries(stored).filter(([name]) => name !== key && name !== DEFAULT).slice(-KEPT_SESSIONS);
    return { [DEFAULT]: stored[DEFAULT], ...Object.fromEntries(others), [key]: task };
  });
  return [...new Set(before)].filter((id) => id !== undefined).filter((id) => !Object.values(after).includes(id));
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
