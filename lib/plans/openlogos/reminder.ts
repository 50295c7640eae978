import type { Disk } from "../../core/disk.ts";
import { jsonObject } from "../../core/json.ts";
import { joinText, printable, type Text, verbatim } from "../../core/text.ts";
import { commandLine } from "../../core/words.ts";
import type { Project } from "../../project/project.ts";
import { LOGOS_CONFIG } from "../../project/root.ts";
import type { NextStep } from "../source.ts";
import { GUARD_FILE, PROJECT_FILE, proposalPath, prototypeGlob } from "./location.ts";
import { carryOn } from "./messages.ts";
import { parseProjectFile } from "./modules.ts";
import { currentPhase } from "./phase.ts";
import * as say from "./reminder_texts.ts";
import { readGuard, readProposalState } from "./state.ts";
import { deriveStep, type Step } from "./step.ts";

/** The steps of a proposal at which the work waits for a person. */
const PERSONS_STEPS = [
  "ready-to-delta",
  "ready-to-merge",
  "ready-to-deploy",
  "ready-to-smoke",
  "verify-passed",
  "deploy-done",
  "smoke-passed",
];

export function proposalStep({ root, machine: { disk } }: Project): NextStep {
  const slug = readProposalState(disk, root).active?.slug;
  if (slug === undefined) return { text: carryOn, needsPerson: false };
  const step = deriveStep(disk, root, slug);
  return { text: stepAdvice(step, slug), needsPerson: PERSONS_STEPS.includes(step) };
}

export interface Reminder {
  /** One line, for the person. */
  readonly headline: Text;
  /** For the agent. */
  readonly context: Text;
}

/** What an agent should do at `step`. */
export function stepAdvice(step: Step, slug: string): Text {
  return say.ADVICE[step](printable(proposalPath(slug)), commandLine([slug]));
}

function changeManagement(disk: Disk, root: string): Reminder {
  const guard = readGuard(disk, root);
  if (!guard) return { headline: say.noneActive, context: say.proposeFirst };
  const { slug } = guard;
  if (slug === undefined) return { headline: say.unnamedActive, context: say.guardNamesNothing(GUARD_FILE) };
  const step = deriveStep(disk, root, slug);
  const headline = say.active(slug, step);
  const prototypes = (step === "writing" || step === "ready-to-delta") &&
    disk.readText(`${root}/logos/flow/launched.yaml`)?.includes("write-ui-prototype");
  const exception = prototypes ? [say.prototypeException(prototypeGlob(slug))] : [];
  return { headline, context: joinText([say.management(headline), stepAdvice(step, slug), ...exception, say.consent]) };
}

/** What a session is told as it starts. A `Fault` when the project file is broken. */
export function sessionReminder(disk: Disk, root: string): Reminder {
  const { name, locale } = jsonObject(disk.readText(`${root}/${LOGOS_CONFIG}`)) ?? {};
  const project = parseProjectFile(disk.readText(`${root}/${PROJECT_FILE}`) ?? "");
  const launched = project.modules.some((module) => module.launched);
  const phase = currentPhase(disk, root, project);
  const change = launched
    ? changeManagement(disk, root)
    : { headline: say.notNeeded, context: phase ? say.beforeLaunch : say.readyToLaunch };
  const renders = jsonObject(disk.readText(`${root}/logos/.session-capabilities.json`))?.ui_prototype_render === true;
  const language = typeof locale === "string" && locale.startsWith("zh") ? "zh" : "en";
  return {
    headline: say.headline(phase?.title ?? say.allComplete, change.headline),
    context: joinText([
      say.project(typeof name === "string" ? name : "", language, launched ? "launched" : "initial"),
      phase ? say.phase(phase.title, phase.skill) : say.noPhaseLeft,
      say.OUTPUT_LANGUAGE[language],
      ...renders ? [verbatim("ui_prototype_render=true")] : [],
      change.context,
    ]),
  };
}
