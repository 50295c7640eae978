import { withEvidenceRow } from "../../lib/plans/flowguard/documents/evidence_table.ts";
import { stagePath } from "../../lib/plans/flowguard/documents/stage.ts";
import { Scratch } from "../harness/scratch.ts";
import { hookProbe, medianTimes, ms, printTable, ratio, refusal, succeeds } from "./measure.ts";
import {
  addFeatures,
  addFiles,
  addLogEntries,
  addPlans,
  bashEvent,
  planProject,
  readEvent,
  stagesProject,
  writeEvent,
} from "./projects.ts";

const FILES = 100_000;

/** Gatepost prunes the table as it adds a row, so one this long has to be written directly, as by an older tool. */
function addEvidenceRows(repo, count) {
  const path = stagePath("demo", "04-testcases");
  const text = withEvidenceRow(repo.read(path), {
    id: "tests-000000000000",
    context: "0".repeat(16),
    kind: "tests",
    producer: "gatepost:check",
    result: "pass",
    summary: "12 passed",
    source: "npm",
    fingerprint: "0".repeat(64),
    at: new Date().toISOString(),
  });
  repo.write({ [path]: text.replace(/^\| tests-0.*\n/m, (row) => row.repeat(count)) });
}

const GROWTHS = [
  { what: "plans", sizes: [200, 2_000], grow: addPlans, start: planProject },
  { what: "features", sizes: [20, 200], grow: addFeatures },
  { what: "evidence rows", sizes: [1_000, 10_000], grow: addEvidenceRows },
  { what: "log entries", sizes: [1_000, 10_000], grow: addLogEntries },
];

async function benchGrowth(runtimes, runs) {
  const rows = [];
  for (const { what, sizes, grow, start = () => stagesProject("01-07") } of GROWTHS) {
    using small = await start();
    using large = await start();
    await grow(small, sizes[0]);
    await grow(large, sizes[1]);
    const pairs = runtimes.map((runtime) =>
      [small, large].map((repo) => hookProbe(runtime, { repo, event: writeEvent(repo) }))
    );
    const times = await medianTimes(pairs.flat(), runs);
    for (const [index, pair] of pairs.entries()) {
      const [before, after] = pair.map((probe) => times.get(probe));
      rows.push([runtimes[index].name, `${sizes.join(" to ")} ${what}`, ms(before), ms(after), ratio(after, before)]);
    }
  }
  printTable("A gated write as the project grows", ["Runtime", "Growth", "Small", "Large", "/ small"], rows);
}

async function benchCommit(runtimes, runs) {
  using repo = await Scratch.repo({ "gatepost.yaml": "workflow: checks\nchecks:\n  static_analysis: git --version\n" });
  await addFiles(repo, FILES);
  repo.write({ "src/app.ts": "export const version = 2;\n" });
  await repo.git("add", "src/app.ts");

  const commit = { repo, event: bashEvent("git commit -m change") };
  const { argv, input } = hookProbe(runtimes[0], commit);
  refusal("governance_evidence_required")(await repo.run(argv, { input }));
  succeeds(await repo.run([...runtimes[0].gatepost, "check"]));

  const status = { repo, argv: ["git", "status"], check: succeeds };
  const pairs = runtimes.map((runtime) =>
    [commit, { repo, event: readEvent(repo) }].map((call) => hookProbe(runtime, call))
  );
  const times = await medianTimes([status, ...pairs.flat()], runs);
  const git = times.get(status);
  const rows = pairs.map((pair, index) => {
    const [gate, start] = pair.map((probe) => times.get(probe));
    return [runtimes[index].name, ms(gate), ms(start), ms(git), ratio(gate - start, git)];
  });
  const header = ["Runtime", "Commit gate", "Our start (a Read)", "git status", "(gate - start) / git status"];
  printTable(`An allowed commit among ${FILES} files`, header, rows);
}

export async function benchScale(runtimes, runs) {
  await benchGrowth(runtimes, runs);
  await benchCommit(runtimes, runs);
}
