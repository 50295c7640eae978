import { joinText, listed, printable, type Text, verbatim } from "../../core/text.ts";
import { givesAgentIds } from "../../hosts/agents.ts";
import type { Command, Invocation } from "../../project/command.ts";
import type { Project } from "../../project/project.ts";
import { readStore } from "../../project/store.ts";
import { costOf, dollars } from "../agents/cost.ts";
import { swept, totalsOf } from "../agents/lifecycle.ts";
import { intervention } from "../agents/states.ts";
import { limitsOf, settingsOf } from "../config.ts";
import { sessionOption, supervisorOff, switchOn } from "../messages.ts";
import { isSessionId, type Session, SESSIONS, sessionStore, type Subagent } from "../stores.ts";

const say = {
  none: { en: "No subagent has been seen.", zh: "尚未发现子智能体。" },
  heading: (session: string, ended: boolean, spawned: number, completed: number, failed: number): Text => ({
    en: `Session ${session}${ended ? " (ended)" : ""}: ${spawned} spawned, ${completed} completed, ${failed} failed`,
    zh: `会话 ${session}${ended ? "（已结束）" : ""}：启动 ${spawned}，完成 ${completed}，失败 ${failed}`,
  }),
  noIds: (host: string): Text => ({
    en:
      `${host} does not say which subagent makes a call, nor what it costs: the deadlock and cost limits do not apply.`,
    zh: `${host} 不报告调用来自哪个子智能体，也不报告用量：死锁和费用限制不生效。`,
  }),
  noId: { en: "(no id from the host)", zh: "（宿主未提供 id）" },
  noUsage: { en: "usage not reported", zh: "宿主未报告用量" },
  spent: (calls: number, tokens: number, cost: string | undefined, unpriced: readonly string[]): Text => ({
    en: `${calls} calls, ${tokens} tokens${cost ? `, ${cost}` : ""}` +
      (unpriced.length ? `, no price for ${listed(unpriced)} in supervisor.prices` : ""),
    zh: `${calls} 次调用，${tokens} 个 token${cost ? `，${cost}` : ""}` +
      (unpriced.length ? `，supervisor.prices 中没有 ${listed(unpriced)} 的价格` : ""),
  }),
};

interface Shown {
  readonly data: unknown;
  readonly lines: readonly Text[];
}

function timeOf(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString();
}

function shownAgent(project: Project, agent: Subagent): Shown {
  const { id = null, type = null, state, outcome = null, calls, files, parentMode = null, meter } = agent;
  const { tokens, usd, unpriced } = costOf(meter, settingsOf(project)?.prices);
  const metered = meter.models.length > 0;
  const name = id === null ? say.noId : verbatim(printable(id));
  const facts = verbatim([printable(type ?? "-"), outcome ? `${state} (${outcome})` : state].join("  "));
  const spent = metered
    ? say.spent(calls, tokens, usd === undefined ? undefined : dollars(usd), unpriced)
    : say.noUsage;
  const causes = agent.interventions.map(({ type, detail, action }) =>
    joinText([verbatim(`    ${type} (${action}):`), intervention(type, detail)], " ")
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
  summary: { en: "Show subagents: state, outcome, cost and interventions", zh: "查看子智能体的状态、结果、费用和干预" },
  options: { "--session <id>": sessionOption },
  reports: true,
  examples: ["gatepost agents", "gatepost agents --json"],
  async run({ project: projectOf, value, report }: Invocation): Promise<number> {
    const project = projectOf();
    const supervisor = settingsOf(project);
    const stored = project.machine.disk.list(`${project.stateDir}/${SESSIONS}`)
      .map((name) => name.replace(/\.json$/, "")).filter(isSessionId);
    const named = value("session");
    const sessions: [string, Session][] = [];
    for (const id of !supervisor ? [] : named === undefined ? stored : [named]) {
      sessions.push([id, swept(await readStore(project, sessionStore(id)), limitsOf(project), Date.now())]);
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
