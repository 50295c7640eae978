import assert from "node:assert/strict";
import { commandLine } from "../../lib/core/words.ts";
import { CHECKS, openPlan, PLAN, PLAN_PATH } from "../harness/plans.ts";
import { Scratch } from "../harness/scratch.ts";
import { plannedTask } from "../harness/stages.ts";
import { medianTimes, ms, payload, printTable, ratio, succeeds } from "./measure.ts";
import { addFeatures, addFiles, addLogEntries, addPlans } from "./projects.ts";

const LARGE = { files: 20_000, plans: 200, features: 50, entries: 10_000 };
const SMALL = { files: 20, plans: 2, features: 1, entries: 10 };

/** For a command whose verdict on this project is beside the point, but which must not crash. */
const judges = ({ code, stdout, stderr }) => assert.ok(code < 3, stdout + stderr);

const remove = (...names) => (repo) => repo.run(["rm", "-rf", ...names]);
const newText = () => `${PLAN}\n${crypto.randomUUID()}\n`;

/** For each workflow: how work on it begins, and its commands, each with what must come before every run. */
const WORKFLOWS = {
  plan: {
    async begin(repo, { plans }) {
      addPlans(repo, plans);
      await openPlan(repo);
    },
    commands: [
      ["--help"],
      ["init --host claude"],
      ["doctor"],
      ["status"],
      ["explain ls"],
      ["log"],
      ["schema"],
      ["plan list"],
      // As in CI, while the worktree is still clean.
      ["verify --base main", { check: judges }],
      ["plan new fix --goal Fix", { before: remove("docs/plans/fix.md") }],
      ["plan done demo", { before: (repo) => openPlan(repo, newText()) }],
      ["approve plan demo", { before: (repo) => repo.write({ [PLAN_PATH]: newText() }), asks: true }],
      ["sign", { check: judges }],
      ["check"],
      ["check --force"],
      ["uninstall --dry-run"],
      ...["SessionStart", "UserPromptSubmit", "Stop"].map((event) => ["hook --host claude", { event }]),
    ],
  },
  stages: {
    async begin(repo, { features }) {
      await addFeatures(repo, features);
      await plannedTask(repo, "demo", "01-07");
    },
    commands: [
      ["status"],
      ["task resume demo"],
      ["stage start 08"],
      ["validate", { check: judges }],
      ["migrate", { check: judges }],
      ["mode status"],
      ["agents", { check: judges }],
      ["route review"],
      ["lint", { check: judges }],
    ],
  },
  proposals: {
    begin: () => {},
    commands: [
      ["change new fix", { before: remove("logos/changes/fix", "logos/.openlogos-guard") }],
      ["launch", { check: judges }],
    ],
  },
};

async function projectOf(gatepost, workflow, size) {
  const supervisor = workflow === "stages" ? "supervisor: true\n" : "";
  const repo = await Scratch.repo({
    "gatepost.yaml": `workflow: ${workflow}\napprovers: anyone\n${CHECKS}${supervisor}`,
  });
  succeeds(await repo.run([...gatepost, "init", "--host", "claude"]));
  await WORKFLOWS[workflow].begin(repo, size);
  await addFiles(repo, size.files);
  await addLogEntries(repo, size.entries);
  await repo.git("switch", "-qc", "work");
  repo.write({ "src/app.ts": "export const version = 2;\n" });
  await repo.commit();
  return repo;
}

/** Every command that people and agents run, and the hooks of a session, on a small project and on a large one. */
export async function benchCommands(runtimes, runs) {
  const { name, gatepost } = runtimes.at(-1);
  const sizes = Object.entries(LARGE).map(([what, count]) => `${count} ${what}`).join(", ");
  console.log(`\nThe ${name}. The large project has ${sizes}.`);
  for (const [workflow, { commands }] of Object.entries(WORKFLOWS)) {
    const rows = [];
    using small = await projectOf(gatepost, workflow, SMALL);
    using large = await projectOf(gatepost, workflow, LARGE);
    for (const [words, { before, asks, event, check = succeeds } = {}] of commands) {
      const argv = [...gatepost, ...words.split(" ")];
      const probes = [small, large].map((repo) => ({
        repo,
        argv: asks ? ["script", "-qec", commandLine(argv), "/dev/null"] : argv,
        input: event ? payload(repo, { hook_event_name: event }) : "y\n",
        prepare: () => before?.(repo),
        check,
      }));
      const [one, other] = (await medianTimes(probes, runs)).values();
      rows.push([event ?? words, ms(one), ms(other), ratio(other, one)]);
    }
    printTable(`Commands under ${workflow}`, ["Command", "Small", "Large", "/ small"], rows);
  }
}
