import { eventStream, MODEL_URL, newId } from "./model.ts";

function toolCall({ tool, input }, index) {
  return { index, id: newId("call"), type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
}

export const KIMI = {
  name: "kimi",
  npm: "@moonshot-ai/kimi-code",
  version: "2.1.0",
  program: ".bin/kimi",
  env: { KIMI_DISABLE_TELEMETRY: "1", KIMI_CODE_NO_AUTO_UPDATE: "1" },
  homeFiles: () => ({
    ".kimi-code/config.toml": `default_model = "scripted"
telemetry = false

[providers.scripted]
type = "kimi"
base_url = "${MODEL_URL}/v1"
api_key = "dummy"

[models.scripted]
provider = "scripted"
model = "scripted"
max_context_size = 262144
capabilities = ["tool_use"]
`,
  }),
  headless: (prompt) => ["-p", prompt],
  interactive: () => [],

  shell: (command) => ({ tool: "Bash", input: { command } }),
  write: (path, content) => ({ tool: "Write", input: { path, content } }),

  endpoint: /^\/v1\/chat\/completions$/,
  read: ({ messages, tools }) => ({ messages, offersTools: tools?.length > 0 }),
  fromModel: ({ role }) => role === "assistant",
  reply(steps) {
    const [{ tool, text, tokens = 1 }] = steps;
    const delta = { role: "assistant", ...tool ? { tool_calls: steps.map(toolCall) } : { content: text } };
    const choices = [{ index: 0, delta, finish_reason: tool ? "tool_calls" : "stop" }];
    const usage = { prompt_tokens: tokens, completion_tokens: 0, total_tokens: tokens };
    return eventStream([{ id: newId("chat"), object: "chat.completion.chunk", choices, usage }, "[DONE]"]);
  },
};
