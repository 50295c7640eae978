import { isOperationApproved } from "../approvals/grants.ts";
import type { Refusal } from "../core/refusal.ts";
import { plainCommit } from "../git/commit.ts";
import { operationInProgress } from "../git/queries.ts";
import { attachedSessions } from "../plans/flowguard/task_store.ts";
import type { Project } from "../project/project.ts";
import { commitRefusal, gateRefusal } from "./facts.ts";
import { expectCommit } from "./notice.ts";

/** Git does not say which session started it, so the gate is open when it is open for any of them. */
async function forAnySession(
  project: Project,
  gate: (session: string | undefined) => Promise<Refusal | undefined>,
): Promise<Refusal | undefined> {
  const refusal = await gate(undefined);
  if (!refusal) return undefined;
  const byTask = new Map((await attachedSessions(project)).map(({ task, session }) => [task, session]));
  for (const session of byTask.values()) if (!await gate(session)) return undefined;
  return refusal;
}

/** Git gives its hook an index that already holds exactly what will be committed, whatever the options were. */
export async function preCommitRefusal(project: Project): Promise<Refusal | undefined> {
  if (project.workflow === "proposals") return undefined;
  const commit = plainCommit(project);
  const finishing = isOperationApproved(project) && await operationInProgress(project.root);
  const refusal = finishing
    ? undefined
    : await forAnySession(project, (session) => commitRefusal(project, session, commit, []));
  if (!refusal) await expectCommit(project);
  return refusal;
}

/** A Git hook cannot tell a person from an agent, so it leaves branches alone and gates tags, which are releases. */
export async function prePushRefusal(project: Project, updates: string): Promise<Refusal | undefined> {
  const sendsTag = updates.split("\n").some((line) => line.split(" ")[2]?.startsWith("refs/tags/"));
  if (!sendsTag || project.workflow === "proposals") return undefined;
  return await forAnySession(project, (session) => gateRefusal(project, session, "release"));
}
