import assert from "node:assert/strict";
import { DEFAULT_CONFIG } from "../../lib/project/config.ts";
import { parseConfig } from "../../lib/project/config_file.ts";

const CLEAN =
  "workflow: checks\nchecks:\n  tests: npm test\n  static_analysis: { skip: 没有 }\ncommands:\n  read: [my tool]\n";
const PARSED = {
  ...DEFAULT_CONFIG,
  workflow: "checks",
  checks: { tests: { run: "npm test" }, static_analysis: { skip: "没有" } },
  commands: { ...DEFAULT_CONFIG.commands, read: ["my tool"] },
};

for (
  const [form, text] of [
    ["a clean file", CLEAN],
    ["a BOM", `\ufeff${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["comments", `# 配置\n${CLEAN.replaceAll("\n", " # note\n")}`],
    ["document markers", `---\n${CLEAN}...\n`],
    ["keys left empty", `${CLEAN}  test:\ntools:\npaths:\n  # free: [x]\n`],
  ]
) {
  Deno.test(`parseConfig() reads ${form}`, () => assert.deepEqual(parseConfig(text), PARSED));
}

Deno.test("parseConfig() takes a file of comments for the defaults", () =>
  assert.deepEqual(parseConfig("# nothing yet\n"), DEFAULT_CONFIG));

for (
  const [text, message] of [
    ["\n\nworkflw: stages", 'gatepost.yaml:3: unknown key "workflw". Did you mean "workflow"?'],
    ["paths:\r\n  tests: [x]", 'gatepost.yaml:2: unknown key "paths.tests". Did you mean "test"?'],
    ["checks:\n  tests:\n    rnu: x", 'gatepost.yaml:3: unknown key "checks.tests.rnu". Did you mean "run"?'],
    ["workflow: light", "gatepost.yaml:1: workflow must be plan | stages | proposals | checks."],
    ["paths:\n  spec:\n  - a\n  - 3", "gatepost.yaml:4: paths.spec.1 must be <text>."],
    ["checks:\n  tests: { run: t, passed: '(' }", "gatepost.yaml:2: checks.tests.passed must be <regular expression>."],
    ["checks:\n  tests: { run: t, timeout: 0 }", "gatepost.yaml:2: checks.tests.timeout must be > 0."],
    ["- a", "gatepost.yaml:1: the file must be <map>."],
    ["workflow: stages\nworkflow: checks", /^gatepost.yaml:2: not valid YAML: duplicated/],
    ["checks:\n\ttests: x", /^gatepost.yaml:2: not valid YAML: tab/],
  ]
) {
  Deno.test(`parseConfig() names the line and cause in ${JSON.stringify(text)}`, () =>
    assert.throws(() => parseConfig(text), { code: "config_invalid", message }));
}

for (
  const [text, hint] of [
    ["paths:\n  free: [\n    a,\n]\n", /closing bracket must be indented/],
    ["paths:\n  free: [a,\nworkflow: checks\n", /still open/],
    ["paths:\n  free:\n    - *.md\n", /needs quotes/],
  ]
) {
  Deno.test(`parseConfig() says what to type instead of ${JSON.stringify(text)}`, () =>
    assert.throws(() => parseConfig(text), ({ fix }) => hint.test(fix.en)));
}
