import { eventStream, MODEL_URL, newId } from "./model.ts";

function outputItem({ tool, input, text }) {
  if (!tool) return { type: "message", role: "assistant", id: newId("msg"), content: [{ type: "output_text", text }] };
  const call = { call_id: newId("call"), name: tool };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(input) };
}

export const addFilePatch = (path, content) =>
  `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, "+")}\n*** End Patch\n`;

export const CODEX = {
  name: "codex",
  npm: "@openai/codex",
  version: "0.177.4",
  program: ".bin/codex",
  env: { SCRIPTED_KEY: "dummy" },
  homeFiles: (root) => ({
    ".codex/config.toml": `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"

[model_providers.scripted]
name = "scripted"
base_url = "${MODEL_URL}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

# The scratch home lies under /tmp, and a real home is not writable from the sandbox.
[sandbox_workspace_write]
exclude_slash_tmp = true

[projects.${JSON.stringify(root)}]
trust_level = "trusted"
`,
  }),
  // The flag stands for the person's review of new hooks, which only the terminal UI offers.
  headless: (prompt) => ["exec", "--dangerously-bypass-hook-trust", prompt],
  interactive: (prompt) => ["--no-daemon", prompt],

  // A login shell would replace PATH.
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
  write: (path, content) => ({ tool: "apply_patch", input: addFilePatch(path, content) }),

  endpoint: /^\/v1\/responses$/,
  // In code mode the tools are an item of the input.
  read: ({ input, tools }) => ({ messages: input, offersTools: (tools ?? input[0].tools)?.length > 0 }),
  fromModel: ({ role, type }) => role === "assistant" || type?.endsWith("_call"),
  reply(steps) {
    const id = newId("resp");
    const tokens = steps[0].tokens ?? 1;
    const usage = { input_tokens: tokens, output_tokens: 0, total_tokens: tokens };
    return eventStream([
      { type: "response.created", response: { id } },
      ...steps.map((step) => ({ type: "response.output_item.done", item: outputItem(step) })),
      { type: "response.completed", response: { id, usage } },
    ]);
  },
};
