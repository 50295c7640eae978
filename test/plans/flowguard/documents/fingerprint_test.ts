import assert from "node:assert/strict";
import * as fc from "fast-check";
import { EVIDENCE_END, EVIDENCE_START } from "../../../../lib/plans/flowguard/documents/evidence_block.ts";
import {
  approvedText,
  contentFingerprint,
  upstreamFingerprint,
} from "../../../../lib/plans/flowguard/documents/fingerprint.ts";
import { withFields } from "../../../../lib/plans/flowguard/documents/metadata.ts";
import { blank, realigned } from "./samples.ts";

const VECTOR =
  "# t\n| 阶段 | 01-requirements |\n| 阶段状态 | accepted |\n| 批准依据 | u |\n| 前置指纹 | x |\n| 验收指纹 | y |\nbody\n";
const ENGLISH = blank("03-solution");

Deno.test("contentFingerprint() gives FlowGuard's hash", async () => {
  assert.equal(await contentFingerprint(VECTOR), "0f718de6b0770ebbb3f251dc7344a79a7307fba767f18a6ecd85cf4acbf0452f");
});

Deno.test("upstreamFingerprint() gives FlowGuard's hashes", async () => {
  const inputs = [`01-requirements:${"a".repeat(64)}`, `02-architecture:${"b".repeat(64)}`];
  assert.equal(await upstreamFingerprint(inputs), "b353fef29e06dac4703a51bf0c9a49200c14c1cb49651a60e4a9633a713d08b7");
  assert.equal(await upstreamFingerprint([]), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
});

const CASES = [
  ["ignores CRLF", VECTOR, VECTOR.replaceAll("\n", "\r\n"), true],
  ["ignores lone CRs", VECTOR, VECTOR.replaceAll("\n", "\r"), true],
  ["ignores an evidence block", VECTOR, `${VECTOR}\n${EVIDENCE_START}\nrows\n${EVIDENCE_END}\n`, true],
  ["counts a block without its end", VECTOR, `${VECTOR}${EVIDENCE_START}`, false],
  ["counts a BOM", VECTOR, `\ufeff${VECTOR}`, false],
  ["counts trailing space", VECTOR, `${VECTOR} `, false],
  ["counts padding in a Chinese table", VECTOR, realigned(VECTOR), false],
  ["counts English labels in a Chinese document", `${VECTOR}| Approval | a |`, `${VECTOR}| Approval | b |`, false],
  ["ignores padding in the English table", ENGLISH, realigned(ENGLISH), true],
  ["ignores the English approval rows", ENGLISH, withFields(ENGLISH, { status: "accepted", approval: "x" }), true],
  ["counts the other English rows", ENGLISH, withFields(ENGLISH, { parent: "other" }), false],
  ["counts an author's row with our label", `${ENGLISH}| Approval | a |`, `${ENGLISH}| Approval | b |`, false],
];
for (const [behaviour, one, other, same] of CASES) {
  Deno.test(`contentFingerprint() ${behaviour}`, async () => {
    assert.equal(await contentFingerprint(one) === await contentFingerprint(other), same);
  });
}

Deno.test("approvedText() agrees with a literal reading of FlowGuard's rule", async () => {
  const piece = fc.constantFrom(
    "\n",
    "\n",
    "\r",
    "\r\n",
    "\u2028",
    "\ufeff",
    "a",
    " ",
    "```",
    "| 阶段状态 |",
    "| 验收指纹 | x |",
    "|批准依据|",
    EVIDENCE_START,
    EVIDENCE_END,
  );
  const literal = (text) =>
    text.replace(/\r\n?/g, "\n").replace(new RegExp(`\n?${EVIDENCE_START}.*?${EVIDENCE_END}\n?`, "gs"), "").split("\n")
      .map((line) => /^\| (阶段状态|批准依据|前置指纹|验收指纹) \|/.test(line) ? "" : line).join("\n");
  await fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 30, size: "max" }),
      (pieces) => approvedText(pieces.join("")) === literal(pieces.join("")),
    ),
    { seed: 1, numRuns: 3000 },
  );
});
