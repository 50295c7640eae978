import { requireLogosConfig } from "../documents/proposals/choice.ts";
import { archiveProposal, openProposal } from "../documents/proposals/lifecycle.ts";
import { proposalPath } from "../documents/proposals/location.ts";
import * as say from "../model/messages/proposals.ts";
import { withLock } from "../state/lock.ts";
import type { Command } from "./command.ts";
import { oneOf, required } from "./usage.ts";

export const command: Command = {
  args: "<action> <slug>",
  summary: say.changeSummary,
  options: { "--module <id>": say.moduleOption },
  reports: true,
  examples: ["gatepost change new fix-login", "gatepost change archive fix-login"],
  async run(invocation): Promise<number> {
    const action = oneOf("<action>", invocation.args[0], ["new", "archive"]);
    const slug = required("<slug>", invocation.args[1]);
    const project = invocation.project("proposals");
    requireLogosConfig(project);
    if (action === "archive") {
      const path = await withLock(project, () => archiveProposal(project, slug, new Date()));
      invocation.report({ slug, path }, [say.archived(slug, path)]);
      return 0;
    }
    const module = await withLock(project, () => openProposal(project, slug, invocation.value("module"), new Date()));
    const path = proposalPath(slug);
    const waiting = project.config.requirePlan ? say.codeWaits : say.deltasWait;
    invocation.report({ slug, module, path }, [say.opened(slug, module, path), waiting]);
    return 0;
  },
};
