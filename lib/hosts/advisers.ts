import type { ProjectRoute } from "../supervisor/config.ts";

const ASKING = ["ask ", "use ", "delegate to ", "问", "问 ", "用", "用 "];

function asked(...names: readonly string[]): string[] {
  return names.flatMap((name) => ASKING.map((verb) => verb + name));
}

/** Other vendors' models, reached as read-only MCP tools: one for code and architecture, one for UI and bulk. */
export const ADVISERS: readonly ProjectRoute[] = [
  { target: "ask_codex", route: "mcp", keywords: [...asked("codex", "gpt"), "second opinion", "第二意见"] },
  {
    target: "ask_gemini",
    route: "mcp",
    keywords: [...asked("gemini"), "second opinion on the ui", "large context", "大上下文", "长上下文"],
  },
];
