import assert from "node:assert/strict";
import { GUARD, logosProject, PROJECT_YAML } from "../harness/proposals.ts";
import { Scratch } from "../harness/scratch.ts";

Deno.test("launch closes the code, change new opens it, and change archive closes it again", async () => {
  const yaml = "# ours\nmodules:\n  - { id: core, lifecycle: initial, bootstrap: adopted } # one\n";
  using project = logosProject({ [PROJECT_YAML]: yaml, "CLAUDE.md": "# Mine\n", "src/app.ts": "" });
  const run = async (...args) => {
    const { code, stdout, stderr } = await project.gatepost(...args, { cwd: "src" });
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const write = async () => (await project.writeTool("src/app.ts")).code;

  assert.equal(await write(), 0);
  assert.match(await run("launch"), /core is launched/);
  assert.equal(project.read(PROJECT_YAML), yaml.replace("initial", "launched"));
  assert.match(project.read("CLAUDE.md"), /^# Mine\n\n.*gatepost change new/s);
  assert.deepEqual(JSON.parse(await run("launch", "--json")), { module: "core", changed: [] });
  assert.equal(await write(), 2);

  assert.match(await run("change", "new", "007"), /logos\/changes\/007/);
  assert.deepEqual(project.machine.disk.list(project.path("logos/changes/007/deltas")), [
    "api",
    "database",
    "prd",
    "scenario",
  ]);
  assert.equal(await write(), 0);

  const { path } = JSON.parse(await run("change", "archive", "007", "--json"));
  assert.match(path, /^logos\/changes\/archive\/\d{8}-\d{4}-007$/);
  assert.match(project.read(`${path}/proposal.md`), /## Reason/);
  assert.equal(await write(), 2);
});

Deno.test("change new follows the project's locale, and says what require_plan holds back", async () => {
  using project = logosProject({
    "logos/logos.config.json": '{ "name": "演示", "locale": "zh" }',
    "gatepost.yaml": "require_plan: true\n",
  });
  assert.match((await project.gatepost("change", "new", "x")).stdout, /代码和 delta 都要等.*gatepost approve plan/);
  assert.match(project.read("logos/changes/x/proposal.md"), /## 变更原因/);
});

Deno.test("change new lets one of several simultaneous calls win", async () => {
  using project = logosProject();
  const results = await Promise.all(["a", "b", "c", "d"].map((slug) => project.gatepost("change", "new", slug)));
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, 1, 1, 1]);
  assert.deepEqual(project.machine.disk.list(project.path("logos/changes")), [
    JSON.parse(project.read(GUARD)).activeChange,
  ]);
});

const initial = () => logosProject({ [PROJECT_YAML]: "modules: [{ id: core }]" });
const withConfig = (workflow) => () => new Scratch({ "gatepost.yaml": `workflow: ${workflow}\n` });
const MISTAKES = [
  [["change", "new", "Fix Login"], initial, 3, /Fix: For example: gatepost change new fix-login\n/],
  [["change", "open", "x"], initial, 3, /must be one of new, archive/],
  [["change", "new", "x", "--module", "web"], initial, 3, /gatepost change new x --module core\n/],
  [["change", "archive", "x"], initial, 1, /There is no proposal "x"/],
  [["change", "new", "bare"], withConfig("proposals"), 3, /gatepost init --workflow proposals/],
  [["change", "new", "elsewhere"], withConfig("checks"), 3, /belongs to the proposals workflow/],
  [["launch"], initial, 1, /acceptance-report.md is missing.*gatepost launch core\n/s],
];
for (const [args, make, code, message] of MISTAKES) {
  Deno.test(`${args.join(" ")} fails with its cause and fix`, async () => {
    using project = make();
    const result = await project.gatepost(...args);
    assert.match(result.stderr, message);
    assert.deepEqual([result.code, project.exists("logos/changes")], [code, false]);
  });
}
