import assert from "node:assert/strict";
import { recordPath, recordText } from "../../lib/approvals/records.ts";
import { CODE, Team } from "../approvals/team.ts";
import { GATEPOST } from "../harness/scratch.ts";
import { plannedTask } from "../harness/stages.ts";
import { medianTimes, ms, printTable } from "./measure.ts";

// What `verify` adds to its checks. Run it with GATEPOST_UNDER_TEST set to the executable.

const RUNS = 15;
const KINDS = ["plan", "stage", "waiver", "tests", "policy"];

/** A branch with nine signed stages, the most that one piece of work needs, on a base that got a record a commit. */
async function branchAfter(count) {
  const team = await Team.start({ workflow: "stages", checks: { tests: "echo 1 passed" } });
  const commits = Array.from({ length: count }, (_, index) => {
    const record = {
      kind: KINDS[index % KINDS.length],
      subject: `docs/plans/work-${index}.md`,
      digest: "0".repeat(64),
      id: index.toString(16).padStart(16, "0"),
      at: new Date(index).toISOString(),
      by: "alice",
      signature: "A".repeat(240),
    };
    const text = recordText(record);
    return `commit refs/heads/main\ncommitter a <a@example.com> ${index} +0000\ndata 0\n` +
      `${index === 0 ? "from refs/heads/work\n" : ""}M 644 inline ${
        recordPath(record)
      }\ndata ${text.length}\n${text}\n`;
  });
  await team.run(["git", "fast-import", "--quiet"], { input: commits.join("") });
  await team.git("merge", "-q", "main");
  assert.equal(team.records().length, count);
  await plannedTask(team, "demo", "01-09");
  team.write(CODE);
  await team.commit();
  return team;
}

const rows = [];
for (const count of [0, 1000]) {
  using repo = await branchAfter(count);
  const check = ({ code, stdout }) => assert.equal(code, 0, stdout);
  const probes = [["sh", "-c", "echo 1 passed"], [...GATEPOST, "verify", "--base", "main"]]
    .map((argv) => ({ repo, argv, check }));
  const [bare, whole] = (await medianTimes(probes, RUNS)).values();
  rows.push([String(count), ms(bare), ms(whole), ms(whole - bare)]);
}
printTable(`verify, median of ${RUNS} runs`, ["Earlier records", "The check alone", "verify", "Added"], rows);
