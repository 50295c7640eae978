import { openDialog } from "../gate/approval/dialog.ts";
import type { GatepostEffect } from "../model/effect.ts";
import type { EventOf } from "../model/event.ts";
import { faultRefusal, type Reply } from "../model/verdict.ts";
import { callKey } from "./call.ts";
import { faultOf } from "./failure.ts";
import { refusalReply } from "./refusing.ts";
import type { Scene } from "./scene.ts";

/** Puts an agent's `gatepost approve` to the person in the host's own dialog. Whatever fails here, it never passes. */
export async function askPerson(scene: Scene, event: EventOf<"pre-tool">, approval: GatepostEffect): Promise<Reply> {
  const { project } = scene;
  try {
    if (project.broken) throw project.broken;
    const summary = await openDialog(
      project,
      event.session,
      await callKey(event.session, event.tool),
      approval.args.slice(1),
    );
    return { kind: "ask", summary: summary[project.language] };
  } catch (error) {
    return await refusalReply(scene, event, { project, effects: [approval], refusal: faultRefusal(faultOf(error)) });
  }
}
