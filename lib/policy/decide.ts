import { approveOperation, isGranted, recordRefusal, refusalId, spendGrant } from "../approvals/grants.ts";
import { type Call, type Effect, exceeds } from "../core/effect.ts";
import { Fault } from "../core/fault.ts";
import type { Machine } from "../core/machine.ts";
import type { HostPlaces } from "../core/places.ts";
import { faultRefusal, type Refusal } from "../core/refusal.ts";
import { joinText } from "../core/text.ts";
import type { Project } from "../project/project.ts";
import type { Search } from "../project/root.ts";
import { actionOf } from "./gates.ts";
import * as say from "./messages.ts";
import { byOwner, isScratch } from "./owners.ts";
import { protectionRefusal } from "./protect.ts";
import { subjectOf } from "./subject.ts";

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
  return await (await import("./decide.ts")).isGrantedOnce(objection, await digest(), !dryRun).catch(() => false);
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

/** Whether a person has allowed the call with this digest. `spend` uses the permission up. */
export async function isGrantedOnce({ project, effects }: Objection, digest: string, spend: boolean): Promise<boolean> {
  if (!await isGranted(project, digest)) return false;
  if (!spend) return true;
  if (!await spendGrant(project, digest)) return false;
  if (effects.some((effect) => effect.kind === "git" && effect.role === "history")) approveOperation(project);
  return true;
}

/** Keeps the refusal for a person to approve, with all that the call does, and says so in its fix. */
export async function offerApproval({ project, effects, refusal }: Objection, digest: string): Promise<Refusal> {
  const subject = [...new Set(effects.map((effect) => subjectOf(project, effect)))].join(", ");
  await recordRefusal(project, { digest, code: refusal.code, subject });
  return { ...refusal, fix: joinText([refusal.fix, say.approveOnce(refusalId(digest))], "\n  ") };
}
