import { LATE, within } from "../core/deadline.ts";
import type { Event } from "../core/event.ts";
import { Fault } from "../core/fault.ts";
import { merged, type Reply, SILENCE } from "../core/reply.ts";
import { toolNamed } from "../hosts/tools.ts";
import type { Project } from "../project/project.ts";
import { COMMON_FIELDS, HOOK_TYPES, type HookType } from "../supervisor/hook_types.ts";
import { deadlineFault, failureReply } from "./failure.ts";
import { wasRead } from "./last_read.ts";
import * as say from "./messages.ts";
import type { Scene } from "./scene.ts";

export function typesOf(event: Event): typeof HOOK_TYPES[number][] {
  const trigger = event.kind === "setup" ? event.trigger ?? "init" : undefined;
  return HOOK_TYPES.filter((type: HookType) => type.event === event.kind && type.trigger === trigger);
}

/** The event as a hook type may see it. A `Fault` when it say.lacks what that type requires. */
function admit(type: HookType, event: Event): Event {
  const absent = type.required.filter((field) => event.absent.includes(field));
  if (absent.length > 0) throw new Fault("event_incomplete", say.lacks(absent));
  const allowed = [...COMMON_FIELDS, ...type.fields];
  return Object.fromEntries(Object.entries(event).filter(([field]) => allowed.includes(field))) as Event;
}

async function inTime(type: HookType, work: Promise<Reply | undefined>): Promise<Reply> {
  const reply = await within(type.deadlineMs, work);
  if (reply === LATE) throw deadlineFault(type);
  return reply ?? SILENCE;
}

/** The gates' own answer. The two tool handlers keep their deadlines themselves, since theirs are not mere warnings. */
async function gates(scene: Scene<Project | undefined>, type: HookType, event: Event): Promise<Reply> {
  if ("tool" in event && toolNamed(event.tool.name)?.kind === "read") return SILENCE;
  if (event.kind === "pre-tool") return await (await import("./before_tool.ts")).beforeTool(scene, type, event);
  const { project } = scene;
  if (!project) return SILENCE;
  switch (event.kind) {
    case "post-tool":
      if (wasRead(project, event)) return SILENCE;
      return await (await import("./after_tool.ts")).afterTool({ ...scene, project }, type, event);
    case "session-start":
    case "prompt":
    case "stop":
      return await inTime(type, (await import("./session.ts")).briefSession(project, event));
    default:
      return SILENCE;
  }
}

/** Hands an event to its hook types in the table's order. A step that fails does not take the others with it. */
export async function dispatch(scene: Scene<Project | undefined>, event: Event): Promise<Reply> {
  const { project, host } = scene;
  const types = typesOf(event);
  const attempt = async (type: HookType, step: (admitted: Event) => Promise<Reply>): Promise<Reply> => {
    try {
      return await step(admit(type, event));
    } catch (error) {
      return failureReply(project, type, error);
    }
  };

  let supervised = SILENCE;
  if (project?.config.supervisor) {
    const { supervise } = await import("../supervisor/supervision.ts");
    for (const type of types) {
      const reply = await attempt(type, (admitted) => inTime(type, supervise(type.name, admitted, project, host)));
      supervised = merged(supervised, reply);
      if (supervised.kind !== "pass") return supervised;
    }
  }
  const [type] = types;
  return type ? merged(supervised, await attempt(type, (admitted) => gates(scene, type, admitted))) : SILENCE;
}
