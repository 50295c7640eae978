import type { ROUTES } from "../supervisor_config.ts";
import { listed, printable, type Text } from "../text.ts";

const LAYERS = {
  keyword: "关键词",
  project: "项目路由",
  intent: "意图",
  kind: "类型",
  "tie-break": "裁决",
  fallback: "兜底",
};

const ROUTE_NAMES: Readonly<Record<typeof ROUTES[number], Text>> = {
  direct: { en: "handle it directly", zh: "直接处理" },
  skill: { en: "skill", zh: "技能" },
  agent: { en: "agent", zh: "智能体" },
  mcp: { en: "MCP tool", zh: "MCP 工具" },
};

export const step = (layer: keyof typeof LAYERS, choice: string, matched: readonly string[]): Text => ({
  en: `${layer}: ${printable(choice)} (${matched.length ? `matched ${listed(matched)}` : "default"})`,
  zh: `${LAYERS[layer]}：${printable(choice)}（${matched.length ? `匹配 ${listed(matched)}` : "默认"}）`,
});

export const outcome = (route: typeof ROUTES[number], target: string): Text => ({
  en: `Route: ${printable(target)} (${ROUTE_NAMES[route].en})`,
  zh: `路由：${printable(target)}（${ROUTE_NAMES[route].zh}）`,
});

export const startWith = (mode: string): Text => ({
  en: `Start it with: gatepost mode start ${mode}`,
  zh: `启动命令：gatepost mode start ${mode}`,
});

export const exclusive: Text = {
  en: "autopilot, ultrapilot and pipeline exclude each other.",
  zh: "autopilot、ultrapilot 和 pipeline 互斥。",
};

export const summary: Text = {
  en: "Suggest the skill, agent or tool for a request, in English or Chinese",
  zh: "为一个请求（中文或英文）推荐技能、智能体或工具",
};

export const treeOption: Text = { en: "Show the whole decision tree", zh: "显示整棵决策树" };
