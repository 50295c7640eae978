import { DISK } from "../../core/disk.ts";
import type { CommitEffect } from "../../core/effect.ts";
import { type Refusal, refuse } from "../../core/refusal.ts";
import { type Reply, tell } from "../../core/reply.ts";
import { type CommitContent, stagedText, uncommitted } from "../../git/commit.ts";
import type { FollowUp } from "../../hook/follow_up.ts";
import type { Project } from "../../project/project.ts";
import { unvouchedStages } from "./board.ts";
import { stageAt, stageWords } from "./documents/stage.ts";
import * as say from "./messages.ts";

export async function unvouchedRefusal(
  project: Project,
  { takes }: CommitEffect,
  content: CommitContent,
): Promise<Refusal | undefined> {
  const documents: { path: string; text: string }[] = [];
  for (const path of content.readable ? content.files.filter(stageAt) : []) {
    const texts = [
      await stagedText(project, path),
      takes === "index" ? undefined : DISK.exactText(`${project.root}/${path}`),
    ];
    for (const text of texts) if (text !== undefined) documents.push({ path, text });
  }
  const paths = [...new Set(await unvouchedStages(project, documents))];
  if (paths.length === 0) return undefined;
  const stages = paths.flatMap((path) => stageAt(path) ?? []).map(({ stage }) => ({ id: stage }));
  return refuse("governance_stage_unvouched", say.unvouchedStages(paths, stageWords(stages)), "spec_write", paths);
}

/** A commit may leave its documents for a later one, but CI looks for them, so the agent is told. */
export async function leftBehind(project: Project, { session }: FollowUp): Promise<Reply> {
  const task = await (await import("./tasks.ts")).currentTask(project, session);
  const folders = ["docs/project", ...task ? [`docs/features/${task.id}`] : []];
  const files = await uncommitted(project, folders);
  return tell(project, "model", files.length > 0 ? [say.leftBehind(files, folders)] : []);
}
