import type { Call, Effect } from "../model/effect.ts";
import { Fault } from "../model/fault.ts";
import type { HostPlaces } from "../model/host.ts";
import type { Machine } from "../model/machine.ts";
import type { Project } from "../model/project.ts";
import { faultRefusal, type Refusal } from "../model/verdict.ts";
import type { Search } from "../state/project.ts";
import { actionOf, exceeds } from "../workflows/actions.ts";
import { byOwner } from "./owners.ts";
import { protectionRefusal } from "./protect.ts";
import { isScratch } from "./scratch.ts";

export interface Request {
  readonly machine: Machine;
  /** The project that the call is made in, if any. */
  readonly project: Project | undefined;
  readonly search: Search;
  readonly session: string | undefined;
  readonly call: Call;
  places(machine: Machine, root: string): HostPlaces;
  /** Identifies the call to a person's one-time approval. */
  digest(): Promise<string>;
  /** Only asking, so that such an approval is not used up. */
  readonly dryRun: boolean;
}

/** A refusal, with the project that made it and the effects that it weighed. */
export interface Objection {
  readonly project: Project;
  readonly effects: readonly Effect[];
  readonly refusal: Refusal;
}

interface Judge {
  judge(project: Project, session: string | undefined, call: Call): Promise<Refusal | undefined>;
}

const JUDGES: Readonly<Record<Project["workflow"], () => Promise<Judge>>> = {
  stages: () => import("./judge_stages.ts"),
  proposals: () => import("./judge_proposals.ts"),
  checks: () => import("./judge_checks.ts"),
};

async function workflowRefusal(
  project: Project,
  session: string | undefined,
  call: Call,
): Promise<Refusal | undefined> {
  if (call.effects.length === 0) return undefined;
  try {
    if (project.broken) throw project.broken;
    return await (await JUDGES[project.workflow]()).judge(project, session, call);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const gated = call.effects.some((effect) => exceeds(actionOf(project, effect) ?? "code_write", "spec_write"));
    return gated ? faultRefusal(error) : undefined;
  }
}

async function isLifted(objection: Objection, { digest, dryRun }: Request): Promise<boolean> {
  if (!objection.refusal.approvable) return false;
  // An approval that cannot be read, or cannot be marked as used, lifts nothing.
  return await (await import("./grants.ts")).isGrantedOnce(objection, await digest(), !dryRun).catch(() => false);
}

/** What stands against a call; nothing means that it passes. No approval lifts the guard's protection of itself. */
export async function decide(request: Request): Promise<Objection | undefined> {
  const { machine, search, session, call } = request;
  const objections: Objection[] = [];
  for (const [project, all] of await byOwner(machine, request.project, search, call.effects)) {
    if (all.length === 0) continue;
    const places = request.places(machine, project.root);
    const protection = await protectionRefusal(project, places, all).catch((error) => {
      if (error instanceof Fault) return faultRefusal(error);
      throw error;
    });
    if (protection) return { project, effects: all, refusal: protection };
    const effects = all.filter((effect) => !isScratch(project, places, effect));
    const refusal = await workflowRefusal(project, session, { ...call, effects });
    if (refusal) objections.push({ project, effects, refusal });
  }
  const firm = objections.find(({ refusal }) => !refusal.approvable);
  const first = firm ?? objections[0];
  return first && await isLifted(first, request) ? undefined : first;
}
