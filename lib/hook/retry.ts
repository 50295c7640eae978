import { runFailed } from "../checks/messages.ts";
import { recordEvidence } from "../checks/record.ts";
import { LATE, within } from "../core/deadline.ts";
import { Fault } from "../core/fault.ts";
import { createFile, removeFile } from "../core/files.ts";
import { merged, type Reply, SILENCE } from "../core/reply.ts";
import type { Project } from "../project/project.ts";
import { makeStateDir } from "../project/state.ts";
import type { HookType } from "../supervisor/hook_types.ts";
import { failureReply } from "./failure.ts";
import { type FollowUp, followUp } from "./follow_up.ts";
import * as say from "./messages.ts";

const RETRY_MS = 2000;

/** Leaves unfinished work for the next event. It takes no lock, since a held lock is the likeliest cause. */
export function markRetry(project: Project, type: HookType, plan: FollowUp): Reply {
  createFile(
    `${makeStateDir(project, "retry")}/${Date.now()}-${plan.key}.json`,
    JSON.stringify(plan),
    0o600,
  );
  return failureReply(project, type, new Fault("deadline", say.willRetry(type.name, type.deadlineMs / 1000)));
}

/** The content may have changed since the run, so a late result can close a gate and never open one. */
function complete(project: Project, plan: FollowUp): Promise<Reply> {
  const summary = runFailed[project.language];
  const failure = {
    kind: "tests",
    producer: "hook:bash",
    result: "fail",
    summary,
    source: `call-sha256:${plan.key.slice(0, 16)}`,
  } as const;
  return followUp(
    project,
    plan,
    async (task) => plan.testsFailed ? await recordEvidence(project, task, failure) : undefined,
  );
}

/** Finishes what earlier events left. A mark stays while time runs out, and goes once it is done or has failed. */
export async function completeRetries(project: Project): Promise<Reply> {
  const { disk } = project.machine;
  const folder = `${project.stateDir}/retry`;
  let replies = SILENCE;
  try {
    for (const name of disk.list(folder).filter((entry) => entry.endsWith(".json"))) {
      const text = disk.readText(`${folder}/${name}`);
      if (text === undefined) continue;
      const work = Promise.resolve(text).then(JSON.parse).then((plan) => complete(project, plan));
      const reply = await within(RETRY_MS, work.catch((error) => failureReply(project, undefined, error)));
      if (reply === LATE) return replies;
      removeFile(`${folder}/${name}`);
      replies = merged(replies, reply);
    }
    Deno.removeSync(folder);
  } catch {
    // Another event has just left a mark, or took the folder away; neither may keep this one from its gate.
  }
  return replies;
}
