import { CHAT } from "./chat.ts";
import { MODEL_URL } from "./model.ts";

export const KIMI = {
  ...CHAT,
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
};
