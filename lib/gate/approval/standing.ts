import { Fault } from "../../model/fault.ts";
import type { Project } from "../../model/project.ts";
import type { Task } from "../../model/task.ts";
import { scopeStore, WAIVER } from "../../state/approvals.ts";
import { readStore, updateStore } from "../../state/store.ts";

/** Whether a person approved this task's terms and spec as they are now. */
export async function scopeApproved(project: Project, task: Task): Promise<boolean> {
  const { digest } = await readStore(project, scopeStore(task.id));
  return digest !== undefined && digest === await (await import("./scope_text.ts")).scopeDigest(project, task);
}

/** The waiver that a person gave, until HEAD moves. */
export async function activeWaiver(project: Project): Promise<{ reason: string } | undefined> {
  const { reason, head } = await readStore(project, WAIVER);
  if (!reason) return undefined;
  const { headCommit } = await import("../../git/queries.ts");
  if (head === await headCommit(project.root)) return { reason };
  // Forgetting it saves later calls the child process, and keeps a reset from bringing it back.
  try {
    await updateStore(
      project,
      WAIVER,
      (now) => now.head === head ? {} : now,
    );
  } catch (error) {
    // A sandboxed command cannot write the ledger; the next hook will.
    if (!(error instanceof Fault && error.code === "write_failed")) throw error;
  }
  return undefined;
}
