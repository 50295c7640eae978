import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Fault } from "../../../../lib/core/fault.ts";
import { EVIDENCE_END, EVIDENCE_START } from "../../../../lib/plans/flowguard/documents/evidence_block.ts";
import { approvedText } from "../../../../lib/plans/flowguard/documents/fingerprint.ts";
import { STAGE_IDS, stageAt, stagePath } from "../../../../lib/plans/flowguard/documents/stage.ts";
import { readStages } from "../../../../lib/plans/flowguard/documents/statuses.ts";
import { flowGuardDocuments } from "./samples.ts";

const FILES = await flowGuardDocuments();

/** One letter for each stage: its lapse if it has one, else its status. */
async function boardAfter(number, change) {
  const path = stagePath("demo", STAGE_IDS[number - 1]);
  const files = { ...FILES, [path]: change(FILES[path]) };
  return (await readStages((name) => files[name], "demo", 10)).map(({ status, lapse }) => (lapse ?? status)[0]).join(
    "",
  );
}

const edit = (text) => text.replace("内容", "改动");
const CASES = [
  ["keeps FlowGuard's accepted documents", 1, (text) => text, "aaaaaaaaaa"],
  ["keeps them through a CRLF checkout", 10, (text) => text.replaceAll("\n", "\r\n"), "aaaaaaaaaa"],
  ["cascades from the requirements, past the shared documents", 1, edit, "cauuuuauuu"],
  ["cascades from the standards", 7, edit, "aaaaaacuuu"],
  ["takes the release with a listed feature", 9, edit, "aaaaaaaacu"],
  ["reads a missing file as pending", 5, () => undefined, "aaaapuauuu"],
  ["follows a reopened stage", 8, (text) => text.replace("accepted", "in_progress"), "aaaaaaaiuu"],
  ["wants the upstream fingerprint", 3, (text) => text.replace(/(?<=前置指纹 \| )\w+/, "-"), "aauuuuauuu"],
];
for (const [behaviour, number, change, board] of CASES) {
  Deno.test(`readStages() ${behaviour}`, async () => assert.equal(await boardAfter(number, change), board));
}

Deno.test("readStages() passes no damaged document, and fails only with a Fault", async () => {
  const piece = fc.constantFrom(
    "",
    "|",
    "\n",
    "\r",
    "\\",
    " ",
    "```\n",
    "x",
    "| 阶段状态 | skipped |\n",
    "| Stage status | accepted |\n",
    EVIDENCE_START,
    EVIDENCE_END,
  );
  const damage = fc.tuple(fc.nat(520), fc.nat(8), piece);
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 10 }),
      fc.array(damage, { minLength: 1, maxLength: 3 }),
      async (number, edits) => {
        const change = (text) =>
          edits.reduce((done, [at, cut, put]) => done.slice(0, at) + put + done.slice(at + cut), text);
        const board = await boardAfter(number, change).catch((error) => assert.ok(error instanceof Fault, error));
        const before = FILES[stagePath("demo", STAGE_IDS[number - 1])];
        if (/^[as]+$/.test(board ?? "")) assert.equal(approvedText(change(before)), approvedText(before));
      },
    ),
    { seed: 3, numRuns: 400 },
  );
});

const PLACES = [
  ["docs/features/a-1/03-solution.md", { stage: "03-solution", taskId: "a-1" }],
  ["docs/project/10-release.md", { stage: "10-release" }],
  ["docs/features/a/10-release.md", undefined],
  ["docs/project/03-solution.md", undefined],
  ["docs/features/A/03-solution.md", undefined],
  ["docs/features/a/b/03-solution.md", undefined],
];
for (const [path, place] of PLACES) Deno.test(`stageAt() reads ${path}`, () => assert.deepEqual(stageAt(path), place));
