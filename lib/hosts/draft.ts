import { DISK } from "../core/disk.ts";
import { Fault } from "../core/fault.ts";
import type { FileChange } from "../core/files.ts";

/** Scripts and settings as they will be, on top of the disk. */
export class Draft {
  readonly #changes = new Map<string, FileChange>();

  /** Nothing also for a compiled hook, which is no text. */
  read(path: string): string | undefined {
    if (this.#changes.has(path)) return this.#changes.get(path)?.after;
    try {
      return DISK.exactText(path);
    } catch (error) {
      if (error instanceof Fault) return undefined;
      throw error;
    }
  }

  write(path: string, after: string | undefined, mode = 0o755): void {
    const { before } = this.#changes.get(path) ?? { before: this.read(path) };
    this.#changes.set(path, { path, before, after, mode });
  }

  /** Creations come first, so that a failure halfway loses no hook that was being moved. */
  get changes(): FileChange[] {
    const rank = ({ before, after }: FileChange): number => before === undefined ? 0 : after === undefined ? 2 : 1;
    return [...this.#changes.values()].filter(({ before, after }) => before !== after).sort((a, b) =>
      rank(a) - rank(b)
    );
  }
}
