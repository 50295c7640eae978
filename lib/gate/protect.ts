import { basename, dirname } from "pathe";
import { CONFIG_FILE } from "../model/config.ts";
import type { Effect, GatepostEffect, GitEffect, UnknownEffect, WriteEffect } from "../model/effect.ts";
import type { HostPlaces } from "../model/host.ts";
import * as say from "../model/messages/protection.ts";
import { foldPath, pathWithin } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import { commandLine } from "../model/quote.ts";
import { printable } from "../model/text.ts";
import { type Advice, type Refusal, refuse } from "../model/verdict.ts";
import { ownVerb } from "../workflows/actions.ts";
import { shownPath } from "../workflows/subject.ts";
import { type Guarded, guardedOf } from "./guarded.ts";
import { reachesDown } from "./reach.ts";

const PERSONS_VERBS = ["approve", "hook", "init", "uninstall"];

function protectedRefusal(advice: Advice): Refusal {
  return refuse("governance_state_protected", advice, "spec_write");
}

function personRefusal(advice: Advice): Refusal {
  return refuse("governance_person_required", advice, "spec_write", ["person"]);
}

function guardedRefusal(project: Project, { paths: [path = ""], weakens }: Guarded, directly: boolean): Refusal {
  return protectedRefusal((weakens && directly ? say.guardedSettings : say.guardedFile)(shownPath(project, path)));
}

/** Files known by their name: any `gatepost.yaml` that could come to rule this project, and hook managers' scripts. */
function isGuardedByName({ machine: { platform, disk }, root }: Project, path: string): boolean {
  const name = foldPath(platform, basename(path));
  if (name === CONFIG_FILE) {
    return (pathWithin(platform, root, path) ?? pathWithin(platform, dirname(path), root)) !== undefined;
  }
  if (!/\/pre-(?:commit|push)(?:\/|$)|lefthook-local|\/\.husky$/.test(path)) return false;
  const holdsOurs = (entry: string, depth: number): boolean =>
    disk.readText(entry)?.includes("gatepost") ||
    (depth > 0 && disk.list(entry).some((child) => holdsOurs(`${entry}/${child}`, depth - 1)));
  return holdsOurs(path, 2);
}

async function writeRefusal(
  project: Project,
  guarded: readonly Guarded[],
  effect: WriteEffect,
): Promise<Refusal | undefined> {
  const { platform, disk } = project.machine;
  if (isGuardedByName(project, effect.path)) return guardedRefusal(project, { paths: [effect.path] }, true);
  const inside = pathWithin(platform, project.root, effect.path) ?? "";
  if (effect.change !== "remove" && /^logos\/changes\/[^/]+\/PLAN_APPROVED(?:\/|$)/i.test(inside)) {
    return personRefusal(say.planMarker);
  }
  for (const entry of guarded) {
    for (const path of entry.paths) {
      if (pathWithin(platform, path, effect.path) !== undefined) {
        const before = disk.readText(path) ?? "";
        const after = entry.weakens && effect.rewrite?.(before);
        if (after === undefined || await entry.weakens?.(before, after)) return guardedRefusal(project, entry, true);
      } else if (await reachesDown(project, effect, path)) return guardedRefusal(project, entry, false);
    }
  }
  return undefined;
}

/** What an unknown program does cannot be told, but one that is handed the name of a guarded file may well change it. */
function mentionRefusal(project: Project, guarded: readonly Guarded[], { text }: UnknownEffect): Refusal | undefined {
  const words = text.replace(/["'`]/g, "").replace(/\\+/g, "/").toLowerCase();
  const verb = new RegExp(`gatepost(?:\\.exe)?[ ,]+(${PERSONS_VERBS.join("|")})\\b`).exec(words)?.[1];
  if (verb) return personRefusal(say.personsCommand(`gatepost ${verb} --help`));
  if (project.workflow === "proposals" && text.includes("PLAN_APPROVED")) return personRefusal(say.planMarker);
  const { home } = project.machine;
  const spelling = (path: string): string =>
    (pathWithin("linux", project.root, path) || pathWithin("linux", home, path) || path).toLowerCase();
  // Running the Deno that runs our script is not changing it, so the program's own name is left out.
  const operands = words.replace(/^\S+/, "");
  const entry = guarded.find(({ paths }) => paths.some((path) => operands.includes(spelling(path))));
  return entry && guardedRefusal(project, entry, true);
}

function ownCallRefusal(effect: GatepostEffect): Refusal | undefined {
  const verb = ownVerb(effect) ?? "";
  if (!PERSONS_VERBS.includes(verb) || (verb === "init" && effect.args.includes("--dry-run"))) return undefined;
  return personRefusal(say.personsCommand(printable(commandLine(["gatepost", ...effect.args]))));
}

async function gitRefusal(
  project: Project,
  guarded: readonly Guarded[],
  effect: GitEffect,
): Promise<Refusal | undefined> {
  if (effect.verb === "config" && effect.skipsHooks) return protectedRefusal(say.guardedFile("core.hooksPath"));
  const path = await (await import("./displaced.ts")).displacedBy(
    project,
    effect,
    guarded.flatMap(({ paths }) => paths),
  );
  return path === undefined ? undefined : guardedRefusal(project, { paths: [path] }, false);
}

/** In every workflow, whatever is open: nothing an agent does may switch the guard off or speak for the person. */
export async function protectionRefusal(
  project: Project,
  places: HostPlaces,
  effects: readonly Effect[],
): Promise<Refusal | undefined> {
  let found: Guarded[] | undefined;
  const guarded = (): Guarded[] => found ??= guardedOf(project, places);
  for (const effect of effects) {
    let refusal: Refusal | undefined;
    if (effect.kind === "write") refusal = await writeRefusal(project, guarded(), effect);
    else if (effect.kind === "unknown") refusal = mentionRefusal(project, guarded(), effect);
    else if (effect.kind === "gatepost") refusal = ownCallRefusal(effect);
    else if (effect.kind === "git") refusal = await gitRefusal(project, guarded(), effect);
    else if (effect.kind === "run" && effect.role === "openlogos" && project.config.requirePlan) {
      if (effect.argv.includes("--auto")) refusal = personRefusal(say.planMarker);
    }
    if (refusal) return refusal;
  }
  return undefined;
}
