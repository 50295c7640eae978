import { launchModule } from "../documents/proposals/launch.ts";
import * as say from "../model/messages/proposals.ts";
import { withLock } from "../state/lock.ts";
import type { Command } from "./command.ts";

export const command: Command = {
  args: "[module]",
  summary: say.launchSummary,
  options: {},
  reports: true,
  examples: ["gatepost launch", "gatepost launch billing"],
  async run(invocation): Promise<number> {
    const project = invocation.project("proposals");
    const { module, wasLaunched, changed } = await withLock(project, () => launchModule(project, invocation.args[0]));
    const outcome = wasLaunched ? say.alreadyLaunched(module) : say.launched(module);
    invocation.report({ module, changed }, [...changed.map(say.updated), outcome]);
    return 0;
  },
};
