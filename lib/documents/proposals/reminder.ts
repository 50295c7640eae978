import type { Disk } from "../../model/machine.ts";
import * as say from "../../model/messages/proposal_reminder.ts";
import type { Step } from "../../model/proposal_step.ts";
import { commandLine } from "../../model/quote.ts";
import { jsonObject } from "../../model/record.ts";
import { joinText, printable, type Text, verbatim } from "../../model/text.ts";
import { LOGOS_CONFIG } from "../../state/project.ts";
import { prototypeGlob } from "./boundary.ts";
import { readGuard } from "./guard.ts";
import { GUARD_FILE, PROJECT_FILE, proposalPath } from "./location.ts";
import { parseProjectFile } from "./modules.ts";
import { currentPhase } from "./phase.ts";
import { deriveStep } from "./step.ts";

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
