import * as z from "zod/mini";
import type { Store } from "./store.ts";

// None of these is under the part of the state that a sandboxed agent can write.

interface Standing {
  readonly waiver?: { readonly reason: string; readonly head?: string };
  /** The code fingerprint that a person accepted for release. */
  readonly release?: string;
}

export const STANDING: Store<Standing> = {
  file: "ledger/standing.json",
  empty: {},
  schema: () => {
    const optional = z.optional(z.string());
    return z.object({ waiver: z.optional(z.object({ reason: z.string(), head: optional })), release: optional });
  },
};

/** The digest of the scope that a person approved for a task. */
export function scopeStore(taskId: string): Store<{ readonly digest?: string }> {
  return { file: `ledger/scopes/${taskId}.json`, empty: {}, schema: () => z.object({ digest: z.string() }) };
}

/** The text that a person last approved under a name, from which the next question shows a diff. */
export function shownStore(name: string): Store<{ readonly text?: string }> {
  return { file: `ledger/shown/${name}.json`, empty: {}, schema: () => z.object({ text: z.string() }) };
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
    };
    return z.object({ open: z.array(z.object(dialog)) });
  },
};
