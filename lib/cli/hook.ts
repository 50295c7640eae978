import { runHook } from "../hook/pipeline.ts";
import { HOST_NAMES } from "../hosts/adapter.ts";
import * as say from "../model/messages/reports.ts";
import type { Command } from "./command.ts";
import { oneOf } from "./usage.ts";

export const command: Command = {
  args: "",
  summary: say.hookSummary,
  options: { "--host <host>": say.hostOption, "--opt-in": say.optInOption, "--git <hook>": say.gitOption },
  reports: false,
  examples: [`echo '{"tool_name":"Bash","tool_input":{"command":"rm src/app.ts"}}' | gatepost hook`],
  async run({ machine, flag, value }): Promise<number> {
    const [git, host] = [value("git"), value("host")];
    if (git === undefined) {
      return await runHook(machine, host && oneOf("--host", host, HOST_NAMES) || undefined, flag("opt-in"));
    }
    return await (await import("../hook/git.ts")).runGitHook(machine, oneOf("--git", git, ["pre-commit", "pre-push"]));
  },
};
