import { type Action, type Effect, ownVerb, type RunEffect } from "../core/effect.ts";
import type { Project } from "../project/project.ts";
import { classifyWrite } from "./paths.ts";

function runAction({ workflow }: Project, { role }: RunEffect): Action {
  const proposals = workflow === "proposals";
  switch (role) {
    case "allowed":
      return "read";
    case "test":
    case "lint":
      return "test_write";
    case "build":
      return proposals ? "test_write" : "code_write";
    case "spec":
      return proposals ? "code_write" : "spec_write";
    case "openlogos":
      return proposals ? "spec_write" : "code_write";
  }
}

/** The gate that an effect must pass. Nothing for what has no gate of its own, and is free or refused outright. */
export function actionOf(project: Project, effect: Effect): Action | undefined {
  switch (effect.kind) {
    case "write": {
      const name = classifyWrite(project, effect);
      return name === "free" ? "read" : name;
    }
    case "run":
      return runAction(project, effect);
    case "gatepost":
      return ["check", "verify"].includes(ownVerb(effect) ?? "") ? "test_write" : "spec_write";
    case "tool":
      return effect.action === "unclassified" ? undefined : effect.action === "unscoped" ? "code_write" : effect.action;
    case "stage":
    case "unknown":
      return "code_write";
    case "commit":
      return "git_commit";
    case "release":
      return "release";
    case "git":
      return undefined;
  }
}
