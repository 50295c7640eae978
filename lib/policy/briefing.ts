import { isAdvisory } from "../checks/gate.ts";
import { advisoryReview } from "../checks/messages.ts";
import type { Text } from "../core/text.ts";
import { uncommitted } from "../git/commit.ts";
import * as say from "../plans/flowguard/messages.ts";
import type { Project } from "../project/project.ts";
import { evidenceNeeds } from "./facts.ts";
import { stillNeeded } from "./messages.ts";
import { overviewOf, stepAfter } from "./overview.ts";

/** Where the work stands as the agent stops. With no task, or under `checks` with nothing to commit, there is none. */
export async function closing(project: Project, session: string): Promise<Text[]> {
  const { task, kinds } = await evidenceNeeds(project, session, "git_commit");
  const idle = project.workflow === "stages"
    ? !task || task.type === "read_only"
    : kinds.length === 0 || (await uncommitted(project, ["."])).length === 0;
  if (idle) return [];
  const { evidence, gates } = await overviewOf(project, session);
  const missing = kinds.filter((kind) => !evidence?.readable || evidence.kinds[kind].state !== "valid");
  return [
    ...task ? [say.task(task)] : [],
    ...missing.length > 0 ? [stillNeeded(missing)] : [],
    ...evidence?.readable && isAdvisory(evidence.kinds.semantic_review) ? [advisoryReview("git_commit")] : [],
    say.next((await stepAfter(project, gates.code, gates.commit)).text),
  ];
}
