import { CHAT } from "./chat.ts";
import { MODEL_URL } from "./model.ts";

export const QWEN = {
  ...CHAT,
  name: "qwen",
  npm: "@qwen-code/qwen-code",
  version: "0.24.4",
  program: ".bin/qwen",
  env: {
    OPENAI_BASE_URL: `${MODEL_URL}/v1`,
    OPENAI_API_KEY: "dummy",
    OPENAI_MODEL: "scripted",
    QWEN_CODE_NO_RELAUNCH: "true",
  },
  homeFiles: () => ({
    ".qwen/settings.json": JSON.stringify({
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      // These make requests of their own, which would use up the script.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
    }),
  }),
  headless: (prompt) => ["-p", prompt, "--yolo"],
  interactive: (prompt) => ["-i", prompt, "--yolo"],

  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  view: (file_path) => ({ tool: "read_file", input: { file_path } }),
  write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({ tool: "edit", input: { file_path, old_string, new_string } }),
  subagent: (prompt) => ({
    tool: "agent",
    input: { description: "Help", prompt, subagent_type: "general-purpose", run_in_background: false },
  }),
};
