import assert from "node:assert/strict";
import * as fc from "fast-check";
import { EVIDENCE_END, EVIDENCE_START } from "../../../../lib/plans/flowguard/documents/evidence_block.ts";
import { parseDocument, withFields } from "../../../../lib/plans/flowguard/documents/metadata.ts";
import { blank, realigned } from "./samples.ts";

const PATH = "docs/features/demo/01-requirements.md";
const SAVED = {
  "a clean file": (text) => text,
  "a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "a realigned table": realigned,
  "an author's table with our labels": (text) => `${text}\n| 阶段 | Stage status |\n|---|---|\n| 阶段状态 | x |\n`,
  "an example table in a fence": (text) => `\`\`\`\n| Stage status | accepted |\n\`\`\`\n${text}`,
};

for (const language of ["en", "zh"]) {
  for (const [form, save] of Object.entries(SAVED)) {
    Deno.test(`withFields() changes one line of ${form} (${language})`, () => {
      const text = save(blank("01-requirements", language));
      const after = withFields(text, { status: "in_progress" });
      assert.equal(parseDocument(PATH, text).status, "pending");
      assert.equal(parseDocument(PATH, after).status, "in_progress");
      assert.equal(after, text.replace(/\| (Stage status|阶段状态) +\| pending +\|/, "| $1 | in_progress |"));
    });
  }
}

Deno.test("withFields() gives an older document its upstream row, above the content fingerprint", () => {
  const old = blank("01-requirements", "zh").replace("| 前置指纹 | - |\n", "").replaceAll("\n", "\r\n");
  assert.match(withFields(old, { upstream: "u" }), /\| 批准依据 \| - \|\r\n\| 前置指纹 \| u \|\r\n\| 验收指纹 /);
});

const BROKEN = [
  ["an unknown status", "| pending |", "| done |", 22],
  ["another stage's id", "| 01-requirements |", "| 03-solution |", 21],
  ["another task's id", "| Task | demo |", "| Task | other |", 19],
  ["labels of both languages", "| Approval |", "| 批准依据 |", 25],
  ["a repeated row", "| Approval | - |", "| Stage status | accepted |", 25],
  ["a third cell", "| Approval | - |", "| Approval | a | b |", 25],
  ["a missing table", "| Stage status | pending |\n", "", 1],
  ["a row hidden by an evidence block", "| Spec system", `| Spec ${EVIDENCE_START}${EVIDENCE_END}system`, 17],
];
for (const [fault, from, to, line] of BROKEN) {
  Deno.test(`parseDocument() names the line of ${fault}`, () => {
    assert.throws(() => parseDocument(PATH, `\n${blank("01-requirements")}`.replace(from, to)), {
      code: "governance_stage_docs_invalid",
      message: new RegExp(`^${PATH}:${line}: `),
    });
  });
}

Deno.test("withFields() keeps any text inside its own cell", async () => {
  const text = blank("01-requirements");
  const piece = fc.constantFrom(
    "|",
    "\\",
    "\n",
    "\r",
    "\x1b[2J",
    "x",
    " ",
    "```",
    "$&",
    EVIDENCE_START,
    "| Stage status | accepted |",
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const after = withFields(text, { approval: pieces.join("") });
      assert.deepEqual({ ...parseDocument(PATH, after).fields, approval: undefined }, parseDocument(PATH, text).fields);
      assert.equal(after.split(/[\r\n]/).length, text.split("\n").length);
      assert.ok(!after.includes("\x1b") && !after.includes(EVIDENCE_START));
    }),
    { seed: 2, numRuns: 300 },
  );
});
