import { Fault } from "../../core/fault.ts";
import { listed, printable, type Text } from "../../core/text.ts";
import { required } from "../../core/usage.ts";
import { ADVISERS } from "../../hosts/agents.ts";
import type { Command, Invocation } from "../../project/command.ts";
import { settingsOf, type SupervisorConfig } from "../config.ts";
import { validateMode } from "../modes/mode.ts";
import { routeOf, type Step } from "../routing/route.ts";
import { type Leaf, TREE } from "../routing/tree.ts";

const LAYERS = {
  keyword: "关键词",
  project: "项目路由",
  intent: "意图",
  kind: "类型",
  "tie-break": "裁决",
  fallback: "兜底",
};

const ROUTE_NAMES: Readonly<Record<Leaf["route"], Text>> = {
  direct: { en: "handle it directly", zh: "直接处理" },
  skill: { en: "skill", zh: "技能" },
  agent: { en: "agent", zh: "智能体" },
  mcp: { en: "MCP tool", zh: "MCP 工具" },
};

function stepLine({ layer, choice, matched }: Step): Text {
  return {
    en: `${layer}: ${printable(choice)} (${matched.length ? `matched ${listed(matched)}` : "default"})`,
    zh: `${LAYERS[layer]}：${printable(choice)}（${matched.length ? `匹配 ${listed(matched)}` : "默认"}）`,
  };
}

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
      report({ routes: config.routes ?? [], tree: TREE }, [...treeLines(config), {
        en: "autopilot, ultrapilot and pipeline exclude each other.",
        zh: "autopilot、ultrapilot 和 pipeline 互斥。",
      }]);
      return Promise.resolve(0);
    }
    const routing = routeOf(required("TEXT", args.join(" ").trim()), config, ADVISERS);
    const [target, { en, zh }] = [printable(routing.target), ROUTE_NAMES[routing.route]];
    const start = `gatepost mode start ${target}`;
    report(routing, [
      ...routing.path.map(stepLine),
      { en: `Route: ${target} (${en})`, zh: `路由：${target}（${zh}）` },
      ...validateMode(target) ? [{ en: `Start it with: ${start}`, zh: `启动命令：${start}` }] : [],
    ]);
    return Promise.resolve(0);
  },
};
