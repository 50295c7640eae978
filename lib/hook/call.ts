import { sha256 } from "../core/digest.ts";
import type { Call, GatepostEffect } from "../core/effect.ts";
import type { ToolUse } from "../core/event.ts";
import type { Machine } from "../core/machine.ts";
import { realPath } from "../core/paths.ts";
import { callOf, directoryOf, textAt } from "../effects/call.ts";
import type { Adapter, HostName } from "../hosts/adapter.ts";
import { hostPlaces } from "../hosts/places.ts";
import { toolNamed } from "../hosts/tools.ts";
import { decide, type Objection } from "../policy/decide.ts";
import { DEFAULT_CONFIG } from "../project/config.ts";
import type { Project } from "../project/project.ts";
import type { Search } from "../project/root.ts";
import type { Place } from "../project/state.ts";

export function callIn(machine: Machine, project: Project | undefined, cwd: string, tool: ToolUse): Promise<Call> {
  const real = realPath(machine, machine.cwd, cwd);
  return callOf(tool, {
    machine,
    cwd: real,
    toolNamed,
    root: project?.root ?? real,
    config: project?.config ?? DEFAULT_CONFIG,
  });
}

/** What a person's one-time approval is bound to. Hosts vary a command's description and timeout between tries. */
export function callDigest(cwd: string, tool: ToolUse): Promise<string> {
  const command = commandOf(tool);
  const what = command === undefined ? [tool.name, tool.input] : [command, directoryOf(tool)];
  try {
    return sha256(JSON.stringify([cwd, what]));
  } catch {
    // Input nested too deep to spell out matches no approval, and must not turn its refusal into a failure.
    return sha256(crypto.randomUUID());
  }
}

/** Joins a call's two events. The directory is left out, because the second one reports it after the call's own `cd`. */
export function callKey(session: string, tool: ToolUse): Promise<string> {
  return sha256(JSON.stringify([session, tool.id, commandOf(tool)]));
}

/** The call of `gatepost approve` that is a whole command, and so all that a host's dialog would be agreeing to. */
export function approvalIn({ direct, effects }: Call): GatepostEffect | undefined {
  const [effect] = effects;
  if (!direct || effects.length !== 1 || effect?.kind !== "gatepost") return undefined;
  return effect.args[0] === "approve" && !effect.args.some((word) => word === "--help" || word === "-h")
    ? effect
    : undefined;
}

export function mayCommit({ effects }: Call): boolean {
  return effects.some((effect) => effect.kind === "commit" || (effect.kind === "git" && effect.role === "history"));
}

/** Whether a call runs tests or a build: programs that are let through unread, and so may write anything. */
export function runsProjectCode({ effects }: Call): boolean {
  return effects.some((effect) =>
    effect.kind === "run"
      ? effect.role !== "allowed"
      : effect.kind === "gatepost" && ["check", "verify"].includes(effect.args[0] ?? "")
  );
}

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

/** The shell command that a call would run, if it is a call of a command tool. */
export function commandOf(tool: ToolUse): string | undefined {
  return toolNamed(tool.name)?.kind === "command" ? textAt(tool, "command") : undefined;
}

/** Where an event takes place. Outside any project there is still a call to judge, which may reach into one. */
export interface Scene<Place extends Project | undefined = Project> {
  readonly machine: Machine;
  readonly project: Place;
  readonly search: Search;
  readonly host: HostName | undefined;
  readonly adapter: Adapter;
}
