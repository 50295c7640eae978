import type { Command } from "./command.ts";

/** Every command, in the order of the help. Each is loaded only when it is asked for. */
export const COMMANDS: Readonly<Record<string, () => Promise<{ readonly command: Command }>>> = {
  init: () => import("./init.ts"),
  status: () => import("./status.ts"),
  explain: () => import("./explain.ts"),
  task: () => import("./task.ts"),
  stage: () => import("./stage.ts"),
  validate: () => import("./validate.ts"),
  migrate: () => import("./migrate.ts"),
  change: () => import("./change.ts"),
  launch: () => import("./launch.ts"),
  check: () => import("./check.ts"),
  approve: () => import("./approve.ts"),
  verify: () => import("./verify.ts"),
  doctor: () => import("./doctor.ts"),
  log: () => import("./log.ts"),
  mode: () => import("./mode.ts"),
  agents: () => import("./agents.ts"),
  route: () => import("./route.ts"),
  lint: () => import("./lint.ts"),
  hook: () => import("./hook.ts"),
  uninstall: () => import("./uninstall.ts"),
};
