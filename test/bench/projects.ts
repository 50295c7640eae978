import { appendLog } from "../../lib/project/log.ts";
import { openPlan, PLAN } from "../harness/plans.ts";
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

/** The same under `plan`, with one plan approved and `count` in all. */
export async function planProject(count = 1) {
  const repo = await Scratch.repo({
    "gatepost.yaml": CONFIG.replace("stages", "plan"),
    "src/app.ts": "export const version = 1;\n",
  });
  addPlans(repo, count - 1);
  await openPlan(repo);
  await repo.commit("plan");
  return repo;
}

export function addPlans(repo, count) {
  for (let index = 0; index < count; index++) {
    repo.write({ [`docs/plans/idea-${index}.md`]: `${PLAN}\nIdea ${index}.\n` });
  }
}

const FILES_PER_FOLDER = 100;

/** Commits `count` more source files. */
export async function addFiles(repo, count) {
  // A collection in the background would be timed with us, and would race the removal of the repository.
  await repo.git("config", "gc.auto", "0");
  for (let index = 0; index < count; index++) {
    repo.write({ [`src/${Math.floor(index / FILES_PER_FOLDER)}/${index}.ts`]: `export const n = ${index};\n` });
  }
  // Git rereads every file that is as new as its index.
  await new Promise((resolve) => setTimeout(resolve, 1500));
  await repo.commit("many files");
}

export async function addFeatures(repo, count) {
  for (let index = 1; index < count; index++) await plannedTask(repo, `feature-${index}`, "01-07");
}

export async function addLogEntries(repo, count) {
  const project = await repo.project();
  for (let index = 0; index < count; index++) appendLog(project, { type: "check", code: "tests", detail: "pass" });
}
