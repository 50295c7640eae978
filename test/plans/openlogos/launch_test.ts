import assert from "node:assert/strict";
import { launchModule } from "../../../lib/plans/openlogos/launch.ts";
import { logosProject, PROJECT_YAML } from "../../harness/proposals.ts";

const CONFIG = "logos/logos.config.json";
const report = (name, text = "Result: PASS") => ({ [`logos/resources/verify/${name}-report.md`]: text });
const yaml = (module, rest = "") => ({
  [PROJECT_YAML]: `modules: [{ id: a, lifecycle: initial, ${module} }]\n${rest}`,
});
const ACCEPTED = report("acceptance");
const DEPLOYED = { ...ACCEPTED, ...report("deployment", "") };
const TWO = { [PROJECT_YAML]: "modules: [{ id: a, lifecycle: initial }, { id: b }]" };
const OLD = { [CONFIG]: '{ "lifecycle": "active", "name": "a" }' };

const CASES = [
  ["every report", { ...DEPLOYED, ...report("smoke") }],
  ["no report", {}, /acceptance-report.*deployment-report.*smoke-report/s],
  ["a smoke report that did not pass", { ...DEPLOYED, ...report("smoke", "BYPASSED") }, /smoke-report.md does not/],
  ["smoke switched off", { ...DEPLOYED, ...yaml("", "deployment_gates: { a: { smoke_required: false } }") }],
  ["deployment off in the module", { ...ACCEPTED, ...yaml("deployment_required: false") }],
  ["deployment off in its gate", {
    ...ACCEPTED,
    ...yaml("", "deployment_gates: { a: { deployment_required: false } }"),
  }],
  ["deployment skipped", { ...ACCEPTED, ...yaml("skip_phases: [deployment]") }],
  ["only deployment skipped", yaml("skip_phases: [deployment]"), /acceptance-report.md is missing\.$/],
  ["an adopted module", yaml("bootstrap: adopted")],
  ["the old word for adopted", yaml("bootstrap: skipped")],
  ["an old active project", OLD],
  ["an old active project of two modules", { ...OLD, ...TWO }, /not ready/],
  ["a broken config", { ...yaml("bootstrap: adopted"), [CONFIG]: "{" }, /logos.config.json does not hold/],
  ["no module", { [PROJECT_YAML]: "# lifecycle: initial" }, /lists no module/],
];
for (const [what, given, message] of CASES) {
  Deno.test(`launchModule() ${message ? "changes nothing" : "launches"} with ${what}`, async () => {
    const files = { ...yaml(""), ...given };
    using scratch = logosProject(files);
    const project = await scratch.project();
    if (message) assert.throws(() => launchModule(project, "a"), { message });
    else launchModule(project, "a");
    assert.equal(scratch.read(PROJECT_YAML), files[PROJECT_YAML].replace("initial", message ? "initial" : "launched"));
    assert.equal(scratch.exists("AGENTS.md"), !message);
    if (!message) assert.doesNotMatch(scratch.read(CONFIG), /lifecycle/);
  });
}

Deno.test("launchModule() wants to be told which of several modules", async () => {
  using scratch = logosProject(TWO);
  const project = await scratch.project();
  assert.throws(() => launchModule(project, undefined), { message: /name one of a, b/ });
});
