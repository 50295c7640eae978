import assert from "node:assert/strict";
import * as fc from "fast-check";
import { format } from "prettier";
import { withEvidenceRow } from "../../../../lib/plans/flowguard/documents/evidence_table.ts";
import { approvedText } from "../../../../lib/plans/flowguard/documents/fingerprint.ts";
import { cellsOf } from "../../../../lib/core/markdown.ts";
import { EVIDENCE_END, EVIDENCE_START } from "../../../../lib/plans/flowguard/documents/evidence_block.ts";
import { blank, evidenceRow, realigned } from "./samples.ts";

const rowsOf = (text) => text.split(EVIDENCE_START)[1].split("\n").map(cellsOf).filter(Boolean).slice(2);

Deno.test("withEvidenceRow() writes FlowGuard's block above the footer", () => {
  const block = withEvidenceRow(blank("04-testcases", "zh"), evidenceRow()).split("为什么}}\n")[1];
  assert.equal(
    block,
    `\n${EVIDENCE_START}\n\n## 11. FlowGuard 检查证据\n\n<!-- prettier-ignore-start -->\n<!-- deno-fmt-ignore-start -->\n\n` +
      "| ID | 上下文 | 类型 | 生产者 | 结果 | 摘要 | 来源引用 | 代码指纹 | 时间 | 随代码过期 | 状态 |\n" +
      `${
        "|:---".repeat(11)
      }|\n| tests-0123456789ab | c1 | tests | gatepost:check | pass | 3 passed | command-sha256:00 | ` +
      `${
        "f".repeat(64)
      } | 2026-01-02T03:04:05.678000+00:00 | True | active |\n\n<!-- deno-fmt-ignore-end -->\n<!-- prettier-ignore-end -->\n\n${EVIDENCE_END}\n\n---\n\n**文档版本**：1\n`,
  );
});

Deno.test("withEvidenceRow() leaves a formatted document formatted", async () => {
  const formatted = (text) => format(text, { parser: "markdown" });
  for (const start of [blank("04-testcases"), blank("08-review", "zh"), "# No footer\n"]) {
    let text = await formatted(start);
    for (const summary of ["3 passed", "files changed: __init__.py, *.js, 文件"]) {
      text = withEvidenceRow(text, evidenceRow({ summary }));
      assert.equal(await formatted(text), text);
    }
  }
});

Deno.test("withEvidenceRow() continues a table that a formatter has padded and set apart", () => {
  const once = realigned(withEvidenceRow(blank("04-testcases"), evidenceRow())).replace(
    EVIDENCE_END,
    `\n${EVIDENCE_END}`,
  );
  assert.match(withEvidenceRow(once, evidenceRow({ id: "next" })), /active +\|\n\| next .*\n\n<!--/);
});

Deno.test("withEvidenceRow() upgrades the older header, and prunes only superseded rows", () => {
  const old = `| ID |${" h |".repeat(9)}\n${"|---".repeat(10)}|\n| old |${" c |".repeat(9)}\n`;
  let text = `${blank("08-review", "zh")}\n${EVIDENCE_START}\n## 11. 证据\n\n${old}${EVIDENCE_END}\n`;
  text = withEvidenceRow(text, evidenceRow({ id: "lint", kind: "static_analysis" }));
  for (let count = 0; count < 50; count++) text = withEvidenceRow(text, evidenceRow({ id: `t${count}` }));
  assert.match(text, /## 11\. 证据\n\n(?:<!--.*\n)+\n\| ID \| 上下文 /);
  assert.deepEqual(rowsOf(text).map(([id]) => id), [
    "old",
    "lint",
    ...Array.from({ length: 20 }, (_, n) => `t${n + 30}`),
  ]);
});

Deno.test("withEvidenceRow() keeps the fingerprint, the line endings and eleven cells", async () => {
  const bodies = [blank("04-testcases"), blank("04-testcases", "zh"), "no footer", "no footer\n"];
  const summary = fc.array(fc.constantFrom("|", "\\", "\n", "\r\n", "$&", "ok", EVIDENCE_END)).map((parts) =>
    parts.join("")
  );
  await fc.assert(
    fc.property(
      fc.constantFrom(...bodies),
      fc.constantFrom("\n", "\r\n"),
      fc.array(summary, { minLength: 1 }),
      (body, eol, summaries) => {
        const text = `# t\n${body}`.replaceAll("\n", eol);
        const after = summaries.reduce((done, summary) => withEvidenceRow(done, evidenceRow({ summary })), text);
        assert.equal(approvedText(after), approvedText(text));
        assert.doesNotMatch(after.replaceAll(eol, ""), /[\r\n]/);
        assert.deepEqual(rowsOf(after).map((cells) => cells.length), summaries.map(() => 11));
      },
    ),
    { seed: 4, numRuns: 200 },
  );
});

Deno.test("withEvidenceRow() hides no text behind a start marker that has lost its end", () => {
  const text = blank("04-testcases").replace("## 4.", `${EVIDENCE_START}\n## 4.`);
  assert.equal(approvedText(withEvidenceRow(text, evidenceRow())), approvedText(text));
});
