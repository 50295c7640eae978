import { decide, type Objection } from "../gate/decide.ts";
import { hostPlaces } from "../hosts/places.ts";
import type { Call } from "../model/effect.ts";
import type { ToolUse } from "../model/event.ts";
import type { Project } from "../model/project.ts";
import { callDigest } from "./call.ts";
import type { Scene } from "./scene.ts";

export interface Question {
  readonly session: string | undefined;
  readonly cwd: string;
  readonly tool: ToolUse;
  readonly call: Call;
  /** Leaves a person's one-time approval unspent. */
  readonly dryRun: boolean;
}

/** Puts a tool call to the gate. The hook, `explain` and `init`'s example all ask here, so they cannot disagree. */
export function objectionTo(
  { machine, project, search }: Pick<Scene<Project | undefined>, "machine" | "project" | "search">,
  { session, cwd, tool, call, dryRun }: Question,
): Promise<Objection | undefined> {
  return decide({
    machine,
    project,
    search,
    session,
    call,
    dryRun,
    places: hostPlaces,
    digest: () => callDigest(cwd, tool),
  });
}
