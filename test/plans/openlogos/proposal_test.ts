import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseProposal } from "../../../lib/plans/openlogos/proposal.ts";
import { parseTasks } from "../../../lib/plans/openlogos/tasks.ts";
import { proposalTemplate, tasksTemplate } from "../../../lib/plans/openlogos/templates.ts";
import { filledProposal, withBomAndCrlf } from "../../harness/proposals.ts";

const PROMPT = /(?<=^|[:：] ?)\[[^\]\n]+\]$|是 \/ 否|yes \/ no/gm;

for (const [language, yes] of [["en", "yes"], ["zh", "是"]]) {
  Deno.test(`parseProposal() takes the ${language} template as filled only once every prompt is answered`, () => {
    const template = proposalTemplate(language, "x", "core", "2026-01-02");
    const answered = (except) => template.replace(PROMPT, (prompt, at) => at === except ? prompt : yes);
    const prompts = [...template.matchAll(PROMPT)];
    assert.equal(prompts.length, 12);
    for (const { index } of prompts) assert.equal(parseProposal(answered(index)).filled, false, answered(index));
    const want = { filled: true, codeLevel: false, deploys: true, smokeTested: true, uiImpact: false };
    assert.deepEqual(parseProposal(answered()), want);
    assert.deepEqual(parseProposal(withBomAndCrlf(answered())), want);
  });

  Deno.test(`parseTasks() takes the ${language} template as unfilled`, () => {
    const { filled, delta, code, deploy } = parseTasks(tasksTemplate(language));
    assert.deepEqual([filled, delta.length, code.length, deploy], [false, 1, 1, undefined]);
  });
}

const ui = (yaml) => `## UI/UX 变更声明\n\n\`\`\`yaml\n${yaml}\n\`\`\`\n`;
const PROPOSALS = [
  ["needs a summary", filledProposal().replace("## Summary", "## Notes"), { filled: false }],
  ["skips a heading in a fence", filledProposal().replace("## Summary", "~~~\n## Summary\n~~~"), { filled: false }],
  ["skips a prompt in a comment", filledProposal("<!--\n[list]\n-->"), { filled: true }],
  ["reads on after inline code", filledProposal("```a``` b\n\n[list]"), { filled: false }],
  ["reads a bold label", filledProposal("## 部署影响\n* **是否需要部署**: 否，仅文档"), { deploys: false }],
  ["leaves an unchosen answer open", filledProposal("## 部署影响\n- 是否需要部署：是 / 否"), { deploys: undefined }],
  ["sees code-level", filledProposal("代码级"), { codeLevel: true }],
  ["lets docs-only win", filledProposal("Code-level, but docs-only."), { codeLevel: false }],
  ["reads ui_impact", filledProposal(ui("ui_impact: true # 有界面")), { uiImpact: true }],
  ["wants a boolean ui_impact", filledProposal(ui('ui_impact: "true"')), { uiImpact: false }],
  ["survives a broken UI block", filledProposal(ui("ui_impact: [")), { uiImpact: false, filled: true }],
];
for (const [behaviour, text, want] of PROPOSALS) {
  Deno.test(`parseProposal() ${behaviour}`, () => assert.partialDeepStrictEqual(parseProposal(text), want));
}

Deno.test("parseTasks() counts unindented items under tags of any case", () => {
  const tasks = parseTasks(
    withBomAndCrlf("## [DELTA] 规格\n- [X] a\n  - [ ] nested\n### More\n- [ ] b\n## Notes\n- [ ] c\n"),
  );
  assert.deepEqual(tasks.delta, [{ checked: true, text: "a" }, { checked: false, text: "b" }]);
  assert.equal(tasks.all.length, 3);
});

Deno.test("parseProposal() never throws, and never takes a text with no scope as filled", async () => {
  const pieces = [
    "## Reason",
    "## Change Type",
    "## Summary",
    "## UI/UX 变更声明",
    "```",
    "<!--",
    "-->",
    "- [ ]",
    "a: [",
  ];
  const lines = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 30 });
  await fc.assert(fc.property(lines, (text) => !parseProposal(text.join("\n")).filled), { seed: 1, numRuns: 300 });
});
