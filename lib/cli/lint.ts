import { resolveRevision } from "../git/queries.ts";
import { INSTRUCTIONS_FILE } from "../hosts/agent_tools.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/lint.ts";
import * as line from "../model/messages/progress_line.ts";
import { lintProject } from "../supervisor/lint/project.ts";
import type { Command, Invocation } from "./command.ts";

export const command: Command = {
  args: "",
  summary: say.summary,
  options: { "--base <ref>": say.baseOption },
  reports: true,
  examples: ["gatepost lint", "gatepost lint --base origin/main"],
  async run({ project: projectOf, value, report, language }: Invocation): Promise<number> {
    const project = projectOf();
    const ref = value("base");
    const base = ref === undefined ? undefined : await resolveRevision(project.root, `${ref}^{commit}`);
    if (ref !== undefined && base === undefined) throw new Fault("usage", say.unknownBase(ref));
    const { checked, findings } = await lintProject(project, INSTRUCTIONS_FILE, base);
    const ok = findings.length === 0;
    report({
      ok,
      checked,
      findings: findings.map((one) => ({ ...one, message: one.message[language], fix: one.fix[language] })),
    }, [
      ...findings.map((one) => say.finding(`${one.file}:${one.line}`, one.rule, one)),
      ok
        ? line.done("lint", say.checked(checked))
        : line.failed("lint", say.problems(findings.length), say.mendAndRerun),
    ]);
    return ok ? 0 : 1;
  },
};
