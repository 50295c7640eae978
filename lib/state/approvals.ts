import * as z from "zod/mini";
import type { Store } from "./store.ts";
import { type Texts, textStore } from "./text_store.ts";

// None of these is under the part of the state that a sandboxed agent can write.

/** The `reason` of the waiver in force, and the commit that was `head` when it was given. */
export const WAIVER = textStore("ledger/waiver.json");

/** The `digest` of the scope that a person approved for a task. */
export function scopeStore(taskId: string): Store<Texts> {
  return textStore(`ledger/scopes/${taskId}.json`);
}

/** The `text` that a person last approved under a name, from which the next question shows a diff. */
export function shownStore(name: string): Store<Texts> {
  return textStore(`ledger/shown/${name}.json`);
}

/** A question that a host has been asked to put to the person. */
export interface Dialog {
  readonly session: string;
  readonly callKey: string;
  /** The words after `approve`. */
  readonly args: readonly string[];
  /** The task that the request was taken to mean. */
  readonly task?: string;
  readonly digest: string;
  readonly at: number;
  /** Its command has run, and only the hook's record of the answer is still to come. */
  readonly ran?: boolean;
}

export const DIALOGS: Store<{ readonly open: readonly Dialog[] }> = {
  file: "ledger/dialogs.json",
  empty: { open: [] },
  schema: () => {
    const text = z.string();
    const dialog = {
      session: text,
      callKey: text,
      args: z.array(text),
      task: z.optional(text),
      digest: text,
      at: z.number(),
      ran: z.optional(z.boolean()),
    };
    return z.object({ open: z.array(z.object(dialog)) });
  },
};
