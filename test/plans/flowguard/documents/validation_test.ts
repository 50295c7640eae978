import assert from "node:assert/strict";
import { parseDocument } from "../../../../lib/plans/flowguard/documents/metadata.ts";
import { detectModules } from "../../../../lib/plans/flowguard/documents/modules.ts";
import { STAGE_IDS, stagePath } from "../../../../lib/plans/flowguard/documents/stage.ts";
import { validateStage } from "../../../../lib/plans/flowguard/documents/validation.ts";
import { Scratch } from "../../../harness/scratch.ts";
import { filled, TEST_FILE } from "../../../harness/stages.ts";
import { blank, realigned } from "./samples.ts";

function issuesOf(stage, text, files = {}) {
  const requirements = { [stagePath("demo", "01-requirements")]: filled(blank("01-requirements")) };
  using repo = new Scratch({ [TEST_FILE]: "", ...requirements, ...files });
  const document = parseDocument(stagePath("demo", stage), text);
  return validateStage(stage, document, { machine: repo.machine, root: repo.root, taskId: "demo" });
}

for (const language of ["en", "zh"]) {
  Deno.test(`validateStage() rejects each blank template, and accepts it filled in (${language})`, () => {
    for (const stage of STAGE_IDS) {
      const text = blank(stage, language);
      assert.notDeepEqual(issuesOf(stage, text), [], stage);
      assert.deepEqual(issuesOf(stage, filled(text)), [], stage);
      assert.deepEqual(issuesOf(stage, `\ufeff${realigned(filled(text)).replaceAll("\n", "\r\n")}`), [], stage);
    }
  });
}

const SECOND = "### Requirement: SHORT  name\n`demo/REQ-2` It MUST.\n#### Scenario: s\n## 4. Acc";
const ROW = "| demo | what users get | - |";
// The stage, an edit of its filled-in template, and each issue as its level, the start of its line and its message.
const CASES = [
  ["a placeholder", 3, "## 3.", "{{x}}\n## 3.", [["error", "{{x}}", /placeholder/]]],
  ["braces in a fence", 3, "## 3.", "```\n${{ x }}\n```\n## 3.", []],
  ["empty braces", 3, "## 3.", "{{}}\n## 3.", []],
  ["an open fence", 3, "## 3.", "```js\n## 3.", [["error", "```js", /never closed/]]],
  ["an id of another task", 1, "`demo/", "`other/", [["error", "### Req", /other\/REQ-1/]]],
  ["a requirement without an id", 1, "`demo/REQ-1`", "", [["error", "### Req", /no id/]]],
  ["a requirement that is only an example", 1, "Requirement: short name", "Requirement: <name>", [[
    "error",
    "### Req",
    /no requirement/,
  ]]],
  ["a comparison in a requirement's body", 1, "observable behaviour", "answer in < 1 s", []],
  ["a requirement without SHALL", 1, "SHALL", "should", [["warning", "### Req", /binds nobody/]]],
  ["a scenario as a list item", 1, "#### Scenario", "- #### Scenario", [["warning", "### Req", /no scenario/], [
    "error",
    "- ####",
    /heading/,
  ]]],
  ["a requirement at the wrong level", 1, "## 4. Acc", "## Requirement: x\n## 4. Acc", [[
    "error",
    "## Req",
    /heading/,
  ]]],
  ["a repeated name", 1, "## 4. Acc", SECOND, [["warning", "### Requirement: SHORT", /Two/]]],
  ["a decision with another status", 2, "proposed", "rejected", [["error", "- ADR", /status/]]],
  ["a decision without a feature", 2, "feature: demo", "feature: ", [["error", "- ADR", /feature/]]],
  ["a missing test file", 4, TEST_FILE, "test/none.js", [["error", "- Test file", /none\.js/]]],
  ["a test file outside the project", 4, TEST_FILE, "../home/.gitconfig", [["error", "- Test file", /no file/]]],
  ["a test file in backticks", 4, TEST_FILE, `\`${TEST_FILE}\``, []],
  ["a case whose last requirement is another", 4, "- Test", "- REQ: demo/REQ-9\n- Test", [[
    "error",
    "### Case",
    /covers demo\/REQ-1/,
  ]]],
  ["a finding with two conclusions", 8, ": fix", ": fix or deferred", [["error", "### Finding", /conclusion/]]],
  ["a finding that will not be fixed", 8, ": fix", ": wontfix (by design)", []],
  ["an empty release", 10, `${ROW}\n`, "", [["error", "## 3.", /no feature/]]],
  ["a feature listed twice", 10, ROW, `${ROW}\n| demo | 2 | - |`, [["error", "| demo | 2", /twice/]]],
  ["a feature that does not exist", 10, "| demo |", "| ghost |", [["error", "| ghost", /not a task/]]],
  ["a bare bar in the release", 10, "what users", "a | b", [["error", "| demo", /three cells/]]],
  ["an escaped bar in the release", 10, "what users", "a \\| b", []],
];
for (const [what, number, from, to, expected] of CASES) {
  Deno.test(`validateStage() ${expected.length > 0 ? "finds" : "allows"} ${what}`, () => {
    const stage = STAGE_IDS[number - 1];
    const text = filled(blank(stage)).replace(from, () => to);
    const issues = issuesOf(stage, text);
    assert.deepEqual(issues.map(({ level }) => level), expected.map(([level]) => level));
    for (const [index, [, start, message]] of expected.entries()) {
      assert.ok(text.split("\n")[issues[index].line - 1].startsWith(start));
      assert.match(issues[index].message.en, message);
    }
  });
}

const MANIFESTS = {
  "package.json": '{"devDependencies":{"react-dom":"1"}}',
  "services/Order_API/pom.xml": "",
  "node_modules/x/package.json": "{}",
  "a/b/c/d/e/go.mod": "",
};

Deno.test("validateStage() wants standards for each module, which a new template has", () => {
  using repo = new Scratch(MANIFESTS);
  const modules = detectModules(repo.machine.disk, repo.root);
  assert.deepEqual(modules, [{ name: "app", stack: "react" }, { name: "order-api", stack: "java-spring" }]);
  assert.deepEqual(issuesOf("07-standards", filled(blank("07-standards", "en", modules)), MANIFESTS), []);
  const fixes = issuesOf("07-standards", filled(blank("07-standards")), MANIFESTS).map(({ fix }) => fix.en);
  assert.deepEqual(fixes, ['Add a section "### 2.2 order-api / java-spring".']);
});
