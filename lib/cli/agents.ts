import { givesAgentIds } from "../hosts/agent_tools.ts";
import * as say from "../model/messages/agents.ts";
import { sessionOption, supervisorOff, switchOn } from "../model/messages/modes.ts";
import type { Project } from "../model/project.ts";
import { limitsOf } from "../model/supervisor_config.ts";
import { joinText, printable, type Text, verbatim } from "../model/text.ts";
import { readStore } from "../state/store.ts";
import { costOf, dollars } from "../supervisor/agents/cost.ts";
import { swept, totalsOf } from "../supervisor/agents/lifecycle.ts";
import { isSessionId, type Session, SESSIONS, sessionStore, type Subagent } from "../supervisor/stores.ts";
import type { Command, Invocation } from "./command.ts";

interface Shown {
  readonly data: unknown;
  readonly lines: readonly Text[];
}

function timeOf(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString();
}

function shownAgent({ config }: Project, agent: Subagent): Shown {
  const { id = null, type = null, state, outcome = null, calls, files, parentMode = null, meter } = agent;
  const { tokens, usd, unpriced } = costOf(meter, config.supervisor?.prices);
  const metered = meter.models.length > 0;
  const name = id === null ? say.noId : verbatim(printable(id));
  const facts = verbatim([printable(type ?? "-"), outcome ? `${state} (${outcome})` : state].join("  "));
  const spent = metered
    ? say.spent(calls, tokens, usd === undefined ? undefined : dollars(usd), unpriced)
    : say.noUsage;
  const causes = agent.interventions.map(({ type, detail, action }) =>
    joinText([verbatim(`    ${type} (${action}):`), say.intervention(type, detail)], " ")
  );
  return {
    data: {
      ...{ id, type, state, outcome, calls, files, parentMode },
      startedAt: timeOf(agent.startedAt),
      since: timeOf(agent.since),
      usage: metered ? { tokens, costUsd: usd ?? null, unpriced, models: meter.models } : null,
      interventions: agent.interventions.map((one) => ({ ...one, at: timeOf(one.at) })),
    },
    lines: [joinText([verbatim(""), name, facts, spent], "  "), ...causes],
  };
}

function shownSession(project: Project, id: string, session: Session): Shown {
  const { host, startedAt, ended, modesUsed } = session;
  const totals = totalsOf(session);
  const agents = session.agents.map((agent) => shownAgent(project, agent));
  const blind = host !== undefined && !givesAgentIds(host) ? [say.noIds(host)] : [];
  const heading = say.heading(id, ended !== undefined, totals.spawned, totals.completed, totals.failed);
  return {
    data: {
      ...{ id, host: host ?? null, agentIds: blind.length === 0, modesUsed, ...totals },
      ...{ startedAt: timeOf(startedAt), endedAt: timeOf(ended?.at), reason: ended?.reason ?? null },
      agents: agents.map(({ data }) => data),
    },
    lines: totals.spawned > 0 ? [heading, ...agents.flatMap(({ lines }) => lines), ...blind] : blind,
  };
}

export const command: Command = {
  args: "",
  summary: say.summary,
  options: { "--session <id>": sessionOption },
  reports: true,
  examples: ["gatepost agents", "gatepost agents --json"],
  async run({ project: projectOf, value, report }: Invocation): Promise<number> {
    const project = projectOf();
    const { supervisor } = project.config;
    const stored = project.machine.disk.list(`${project.stateDir}/${SESSIONS}`)
      .map((name) => name.replace(/\.json$/, "")).filter(isSessionId);
    const named = value("session");
    const sessions: [string, Session][] = [];
    for (const id of !supervisor ? [] : named === undefined ? stored : [named]) {
      sessions.push([id, swept(await readStore(project, sessionStore(id)), limitsOf(supervisor), Date.now())]);
    }
    const shown = sessions.sort(([, a], [, b]) => (a.startedAt ?? 0) - (b.startedAt ?? 0))
      .map(([id, session]) => shownSession(project, id, session));
    const seen = sessions.some(([, { agents }]) => agents.length > 0);
    // What a host cannot tell is said once, however many of its sessions there are.
    const lines = shown.flatMap((one) => one.lines)
      .filter((text, index, all) => text.en.startsWith(" ") || all.findLastIndex(({ en }) => en === text.en) === index);
    report(
      { enabled: supervisor !== undefined, sessions: shown.map(({ data }) => data) },
      supervisor ? [...seen ? [] : [say.none], ...lines] : [supervisorOff, switchOn],
    );
    return 0;
  },
};
