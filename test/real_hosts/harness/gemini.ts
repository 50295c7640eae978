import { eventStream, MODEL_URL } from "./model.ts";

const UNATTENDED = ["--model", "gemini-2.5-pro", "--approval-mode", "yolo"];

export const GEMINI = {
  name: "gemini",
  npm: "@google/gemini-cli",
  version: "0.72.0",
  program: ".bin/gemini",
  env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_CLI_NO_RELAUNCH: "true" },
  homeFiles: (root) => ({
    ".gemini/trustedFolders.json": JSON.stringify({ [root]: "TRUST_FOLDER" }),
    ".gemini/settings.json": JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
    }),
  }),
  headless: (prompt) => ["-p", prompt, ...UNATTENDED],
  interactive: (prompt) => ["-i", prompt, ...UNATTENDED],

  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),

  endpoint: /:(streamG|g)enerateContent$/,
  read: ({ contents, tools }) => ({
    messages: contents,
    offersTools: tools?.some((group) => group.functionDeclarations?.length),
  }),
  fromModel: ({ role }) => role === "model",
  reply(steps, _body, path) {
    const parts = steps.map(({ tool, input, text }) => tool ? { functionCall: { name: tool, args: input } } : { text });
    const tokens = steps[0].tokens ?? 1;
    const answer = {
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 0, totalTokenCount: tokens },
    };
    return path.includes(":stream") ? eventStream([answer]) : Response.json(answer);
  },
};
