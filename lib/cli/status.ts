import { readProposalState } from "../documents/proposals/state.ts";
import { deriveStep } from "../documents/proposals/step.ts";
import { type Overview, overviewOf } from "../gate/overview.ts";
import { stepAfter } from "../gate/progress.ts";
import { evidenceState, LAPSES } from "../model/messages/gates.ts";
import * as say from "../model/messages/status.ts";
import type { Project } from "../model/project.ts";
import { isSatisfied } from "../model/stage.ts";
import type { Text } from "../model/text.ts";
import { callersOf } from "../state/attachments.ts";
import type { Command, Invocation } from "./command.ts";

type Row = readonly [good: boolean, name: string, detail: string];

function table({ paint, language }: Invocation, title: Text, rows: readonly Row[]): string[] {
  if (rows.length === 0) return [];
  const width = Math.max(...rows.map(([, name]) => name.length));
  const line = ([good, name, detail]: Row): string =>
    `  ${good ? paint("green", "✓") : paint("red", "✗")} ${name.padEnd(width)}  ${detail}`;
  return ["", paint("bold", title[language]), ...rows.map(line)];
}

function stageRows({ language }: Project, { stages }: Overview): Row[] {
  return stages.map((
    { id, status, lapse },
  ) => [isSatisfied(status), id, lapse ? `${status}: ${LAPSES[lapse][language]}` : status]);
}

function evidenceRows({ language, config }: Project, { evidence, kinds }: Overview): Row[] {
  if (!evidence?.readable) return [];
  const needed = kinds.map((kind): Row => {
    const found = evidence.kinds[kind];
    const age = found.state === "missing" ? "" : ` (${say.age(Date.now() - Date.parse(found.row.at))[language]})`;
    return [found.state === "valid", kind, evidenceState(found)[language] + age];
  });
  const skipped = Object.entries(config.checks).flatMap(([kind, check]): Row[] =>
    "skip" in check ? [[true, kind, say.skipped(check.skip)[language]]] : []
  );
  return [...needed, ...skipped];
}

function gateRows({ language }: Project, { gates }: Overview): Row[] {
  return Object.entries(gates).map(([name, refusal]) => [!refusal, name, (refusal?.message ?? say.open)[language]]);
}

function activeProposal({ workflow, root, machine }: Project): { slug: string; step: string } | undefined {
  const slug = workflow === "proposals" ? readProposalState(root).active?.slug : undefined;
  return slug === undefined ? undefined : { slug, step: deriveStep(machine.disk, root, slug) };
}

export const command: Command = {
  args: "",
  summary: say.summary,
  options: {},
  reports: true,
  examples: ["gatepost status", "gatepost status --json"],
  async run(invocation): Promise<number> {
    const project = invocation.project();
    const { workflow, root, language } = project;
    const overview = await overviewOf(project, (await callersOf(project, Deno.args)).at(-1));
    const { task, waiver, stages, evidence } = overview;
    const proposal = activeProposal(project);
    const next = await stepAfter(project, overview.gates.code, overview.gates.commit);

    const gates = Object.fromEntries(
      Object.entries(overview.gates).map(([name, refusal]) => [
        name,
        {
          open: !refusal,
          code: refusal?.code,
          reason: refusal?.message[language],
          fix: refusal?.fix[language],
          missing: refusal?.missing,
        },
      ]),
    );
    const kinds = evidence?.readable ? evidence.kinds : undefined;
    invocation.report({
      workflow,
      root,
      task,
      waiver,
      proposal,
      stages,
      evidence: kinds,
      gates,
      next: next.text[language],
    }, [
      say.heading(workflow, root),
      ...task ? [say.task(task)] : [],
      ...waiver ? [say.waiver(waiver.reason)] : [],
      ...proposal ? [say.proposal(proposal.slug, proposal.step)] : [],
      ...table(invocation, say.stages, stageRows(project, overview)),
      ...table(invocation, say.evidence, evidenceRows(project, overview)),
      ...table(invocation, say.gates, gateRows(project, overview)),
      "",
      say.next(next.text),
    ]);
    return 0;
  },
};
