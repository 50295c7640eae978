import { eventStream, MODEL_URL, newId } from "./model.ts";

function contentEvents({ tool, input, text }, index) {
  const [content_block, delta] = tool
    ? [
      { type: "tool_use", id: newId("toolu"), name: tool, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text }];
  return [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

const UNATTENDED = ["--permission-mode", "bypassPermissions"];

export const CLAUDE = {
  name: "claude",
  npm: "@anthropic-ai/claude-code",
  version: "2.1.358",
  program: `@anthropic-ai/claude-code-linux-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}/claude`,
  env: {
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: MODEL_URL,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  },
  homeFiles: (root) => ({
    ".claude.json": JSON.stringify({
      hasCompletedOnboarding: true,
      bypassPermissionsModeAccepted: true,
      customApiKeyResponses: { approved: ["dummy"] },
      projects: { [root]: { hasTrustDialogAccepted: true } },
    }),
  }),
  headless: (prompt) => ["-p", prompt, ...UNATTENDED],
  interactive: (prompt) => [prompt, ...UNATTENDED],

  shell: (command) => ({ tool: "Bash", input: { command } }),
  write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  subagent: (prompt) => ({
    tool: "Agent",
    input: { description: "help", prompt, subagent_type: "general-purpose", run_in_background: false },
  }),

  endpoint: /^\/v1\/messages$/,
  read: ({ messages, tools }) => ({ messages, offersTools: tools?.length > 0 }),
  fromModel: ({ role }) => role === "assistant",
  reply(steps, { model }) {
    const usage = { input_tokens: steps[0].tokens ?? 1, output_tokens: 1 };
    const stop_reason = steps.some((step) => step.tool) ? "tool_use" : "end_turn";
    const message = { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage };
    return eventStream([
      { type: "message_start", message },
      ...steps.flatMap(contentEvents),
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ]);
  },
};
