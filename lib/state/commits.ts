import * as z from "zod/mini";
import type { Store } from "./store.ts";

export interface CommitWatch {
  /** The last move of HEAD that was looked at, with "" for none; absent before the first look. */
  readonly seen?: { readonly move: string; readonly commit: string };
  /** Until when a commit that the gate let through is awaited, in milliseconds since the epoch. */
  readonly awaitedUntil: number;
  readonly unreported: readonly string[];
}

export const COMMIT_WATCH: Store<CommitWatch> = {
  file: "commits.json",
  empty: { awaitedUntil: 0, unreported: [] },
  schema: () =>
    z.object({
      seen: z.optional(z.object({ move: z.string(), commit: z.string() })),
      awaitedUntil: z.number(),
      unreported: z.array(z.string()),
    }),
};
