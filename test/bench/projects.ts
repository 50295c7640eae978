import { Scratch } from "../harness/scratch.ts";
import { plannedTask } from "../harness/stages.ts";

/** The shape that `gatepost init` gives a Node project. */
const CONFIG = `# Gatepost's settings. Every key is optional.
workflow: stages
checks:
  tests: npm test
  static_analysis: npm run lint
commands:
  release: [npm run release]
`;

/** A project under `stages` whose task has ten documents, of which the range `approved` is approved. */
export async function stagesProject(approved) {
  const repo = await Scratch.repo({ "gatepost.yaml": CONFIG, "src/app.ts": "export const version = 1;\n" });
  await plannedTask(repo, "demo", approved);
  await repo.commit("plan");
  return repo;
}

export function readEvent(repo) {
  return { tool_name: "Read", tool_input: { file_path: repo.path("src/app.ts") } };
}

export function writeEvent(repo) {
  return { tool_name: "Write", tool_input: { file_path: repo.path("src/app.ts"), content: "export {};\n" } };
}

export function bashEvent(command) {
  return { tool_name: "Bash", tool_input: { command } };
}
