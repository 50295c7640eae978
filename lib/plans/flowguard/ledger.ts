import { basename, dirname } from "pathe";
import type { Project } from "../../project/project.ts";
import { WORK } from "../../project/state.ts";
import { readStore, type Store, type Texts, textStore, updateStore } from "../../project/store.ts";

/**
 * - `approved`: the seal of a person's latest approval here, or the one that `init` found.
 * - `committed`: the seal in HEAD at the last import.
 * - `reopened`: a seal that was given up. It only ever closes a gate, so a sandboxed `stage start` may write it.
 */
export type Slot = "approved" | "committed" | "reopened";

/** One file for each folder of documents, so that a gate reads as little with 200 features as with one. */
function storeOf(slot: Slot, folder: string): Store<Texts> {
  return textStore(`${slot === "reopened" ? `${WORK}/reopened` : "ledger"}/${folder}.json`);
}

function keyOf(slot: Slot, path: string): string {
  return `${slot} ${basename(path)}`;
}

/** A snapshot of the ledger, which reads each of its files at most once. Paths are those of stage documents. */
export class Ledger {
  readonly #files = new Map<string, Texts>();

  constructor(private readonly project: Project) {}

  async seal(slot: Slot, path: string): Promise<string | undefined> {
    const store = storeOf(slot, dirname(path));
    const stored = this.#files.get(store.file) ?? await readStore(this.project, store);
    this.#files.set(store.file, stored);
    return stored[keyOf(slot, path)];
  }

  async vouches(path: string, seal: string): Promise<boolean> {
    if (seal === await this.seal("reopened", path)) return false;
    return seal === await this.seal("approved", path) || seal === await this.seal("committed", path);
  }
}

/** Sets or clears one slot of several documents, with at most one write for each file of the ledger. */
export async function setSeals(
  project: Project,
  slot: Slot,
  seals: Iterable<readonly [path: string, seal: string | undefined]>,
): Promise<void> {
  const folders = new Map<string, [string, string | undefined][]>();
  for (const [path, seal] of seals) folders.set(dirname(path), [...folders.get(dirname(path)) ?? [], [path, seal]]);
  for (const [folder, changes] of folders) {
    await updateStore(project, storeOf(slot, folder), (stored) => {
      if (changes.every(([path, seal]) => stored[keyOf(slot, path)] === seal)) return stored;
      return { ...stored, ...Object.fromEntries(changes.map(([path, seal]) => [keyOf(slot, path), seal])) };
    });
  }
}

/** The `digest` of HEAD's stage documents when they were last imported. */
export const IMPORTED = textStore("ledger/imported.json");
