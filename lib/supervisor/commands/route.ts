import { Fault } from "../../core/fault.ts";
import { printable, type Text } from "../../core/text.ts";
import { required } from "../../core/usage.ts";
import { ADVISERS } from "../../hosts/agents.ts";
import type { Command, Invocation } from "../../project/command.ts";
import { settingsOf, type SupervisorConfig } from "../config.ts";
import { outcome, step } from "../messages.ts";
import { validateMode } from "../modes/mode.ts";
import { routeOf } from "../routing/route.ts";
import { type Leaf, TREE } from "../routing/tree.ts";

const say = {
  startWith: (mode: string): Text => ({
    en: `Start it with: gatepost mode start ${mode}`,
    zh: `启动命令：gatepost mode start ${mode}`,
  }),
  exclusive: {
    en: "autopilot, ultrapilot and pipeline exclude each other.",
    zh: "autopilot、ultrapilot 和 pipeline 互斥。",
  },
};

/** The built-in tree needs no project. */
function configOf({ project }: Invocation): SupervisorConfig {
  try {
    return settingsOf(project()) ?? {};
  } catch (error) {
    if (error instanceof Fault && error.code === "no_project") return {};
    throw error;
  }
}

function treeLines({ routes }: SupervisorConfig): string[] {
  const leaf = ({ target, route, keywords }: Leaf): string => `-> ${target} (${route}): ${keywords}`;
  return [
    ...(routes ?? []).map(({ route = "agent", keywords, target }) =>
      printable(`project ${leaf({ target, route, keywords: keywords.join(", ") })}`)
    ),
    ...TREE.flatMap(({ intent, keywords, kinds }) => [
      `${intent}: ${keywords}`,
      ...kinds.flatMap((
        kind,
      ) => [`  ${kind.kind} ${leaf(kind)}`, ...(kind.ties ?? []).map((tie) => `    ${leaf(tie)}`)]),
    ]),
  ];
}

export const command: Command = {
  args: "[...text]",
  summary: {
    en: "Suggest the skill, agent or tool for a request, in English or Chinese",
    zh: "为一个请求（中文或英文）推荐技能、智能体或工具",
  },
  options: { "--tree": { en: "Show the whole decision tree", zh: "显示整棵决策树" } },
  reports: true,
  examples: ["gatepost route 'find the root cause of the login crash'", "gatepost route '审查这段代码的安全问题'"],
  run(invocation: Invocation): Promise<number> {
    const { args, flag, report } = invocation;
    const config = configOf(invocation);
    if (flag("tree")) {
      report({ routes: config.routes ?? [], tree: TREE }, [...treeLines(config), say.exclusive]);
      return Promise.resolve(0);
    }
    const routing = routeOf(required("TEXT", args.join(" ").trim()), config, ADVISERS);
    report(routing, [
      ...routing.path.map(({ layer, choice, matched }) => step(layer, choice, matched)),
      outcome(routing.route, routing.target),
      ...validateMode(routing.target) ? [say.startWith(routing.target)] : [],
    ]);
    return Promise.resolve(0);
  },
};
