import { CHAT } from "./chat.ts";
import { MODEL_URL } from "./model.ts";

export const COPILOT = {
  ...CHAT,
  name: "copilot",
  npm: "@github/copilot",
  version: "1.0.102",
  program: ".bin/copilot",
  env: {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "scripted",
  },
  homeFiles: (root) => ({ ".copilot/config.json": JSON.stringify({ trustedFolders: [root] }) }),
  headless: (prompt) => ["-p", prompt, "--allow-all"],
  interactive: (prompt) => ["-i", prompt, "--allow-all"],

  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  view: (path) => ({ tool: "view", input: { path } }),
  write: (path, file_text) => ({ tool: "create", input: { path, file_text } }),
  edit: (path, old_str, new_str) => ({ tool: "edit", input: { path, old_str, new_str } }),
  /** A model of this name gets the patch tool in place of the file tools. */
  patchingModel: ["--model", "gpt-5.4"],
  patch: (text) => ({ tool: "apply_patch", input: text }),
  subagent: (prompt) => ({
    tool: "task",
    input: { name: "helper", description: "Help", prompt, agent_type: "general-purpose", mode: "sync" },
  }),
};
