import * as z from "zod/mini";
import type { Event } from "../core/event.ts";
import { merged, type Reply } from "../core/reply.ts";
import type { Project } from "../project/project.ts";
import { readStore, type Store, updateStore } from "../project/store.ts";

const KEPT = 20;

const STORE: Store<{ readonly letters: readonly { readonly session: string; readonly text: string }[] }> = {
  file: "mailbox.json",
  empty: { letters: [] },
  schema: () => z.object({ letters: z.array(z.object({ session: z.string(), text: z.string() })) }),
};

/** Keeps what a host would drop on this event, and hands it over with the session's next prompt. */
export async function post(project: Project, { kind, session }: Event, reply: Reply): Promise<Reply> {
  if (reply.kind !== "pass") return reply;
  if (kind !== "prompt") {
    const letter = { session, text: reply.context ?? "" };
    await updateStore(project, STORE, ({ letters }) => ({ letters: [...letters, letter].slice(-KEPT) }));
    return reply;
  }
  const waiting = (await readStore(project, STORE)).letters.filter((letter) => letter.session === session);
  if (waiting.length === 0) return reply;
  await updateStore(
    project,
    STORE,
    ({ letters }) => ({ letters: letters.filter((letter) => letter.session !== session) }),
  );
  return merged({ kind: "pass", context: waiting.map(({ text }) => text).join("\n") }, reply);
}
