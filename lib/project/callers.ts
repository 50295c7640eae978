import * as z from "zod/mini";
import { sha256 } from "../core/digest.ts";
import type { Project } from "./project.ts";
import { WORK } from "./state.ts";
import { readStore, type Store, updateStore } from "./store.ts";

const KEPT_CALLS = 20;

/** A host may wait this long for the person's permission between its hook and the command. */
const CALL_MS = 60 * 60 * 1000;

/** The Gatepost commands that a hook saw an agent about to run. */
const CALLS: Store<{ calls: { digest: string; session: string; at: number }[] }> = {
  file: `${WORK}/own-calls.json`,
  empty: { calls: [] },
  schema: () => z.object({ calls: z.array(z.object({ digest: z.string(), session: z.string(), at: z.number() })) }),
};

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
