import { LATE, within } from "../core/deadline.ts";
import type { Call } from "../core/effect.ts";
import type { EventOf } from "../core/event.ts";
import { pathWithin } from "../core/paths.ts";
import { type Reply, SILENCE } from "../core/reply.ts";
import type { Project } from "../project/project.ts";
import type { HookType } from "../supervisor/hook_types.ts";
import { callIn } from "./call.ts";
import type { Observer } from "./follow_up.ts";
import type { Scene } from "./scene.ts";

/** The root-relative files under docs/ that a call wrote, among which are the stage documents. */
function documentsIn({ workflow, machine, root }: Project, { effects }: Call): string[] {
  if (workflow !== "stages") return [];
  return effects.flatMap((effect) => effect.kind === "write" && pathWithin(machine.platform, root, effect.path) || [])
    .filter((path) => /^docs\/(?:features|project)\//.test(path));
}

export async function afterTool(scene: Scene, type: HookType, event: EventOf<"post-tool">): Promise<Reply> {
  const { machine, project } = scene;
  if (project.broken) return SILENCE;
  const call = await callIn(machine, project, event.cwd, event.tool);
  const documents = documentsIn(project, call);
  if (documents.length === 0 && call.effects.every(({ kind }) => kind === "write")) return SILENCE;

  const { followUp, planFollowUp } = await import("./follow_up.ts");
  const plan = await planFollowUp(event, call, documents);
  const observe: Observer = async (task) =>
    await (await import("../checks/observe.ts")).observeResult(project, task, event, call);
  const reply = await within(type.deadlineMs, followUp(project, plan, observe));
  return reply === LATE ? (await import("./retry.ts")).markRetry(project, type, plan) : reply;
}
