import assert from "node:assert/strict";
import { sessionReminder, stepAdvice } from "../../../lib/plans/openlogos/reminder.ts";
import { scaffoldFiles } from "../../../lib/plans/openlogos/templates.ts";
import { activeProposal, filledProposal, GUARD, logosProject, PROJECT_YAML } from "../../harness/proposals.ts";

const resources = (...names) => Object.fromEntries(names.map((name) => [`logos/resources/${name}`, ""]));
const initial = (module = "", rest = "") => ({ [PROJECT_YAML]: `modules: [{ id: core, ${module} }]\n${rest}` });
const DESIGNED = resources(
  "prd/1-product-requirements/a.md",
  "prd/2-product-design/1-feature-specs/a.md",
  "prd/3-technical-plan/1-architecture/a.md",
  "prd/3-technical-plan/2-scenario-implementation/core-S01-login.md",
);
const GUI = { "logos/flow/launched.yaml": "nodes: [write-ui-prototype]" };
const PLANNED = { "proposal.md": filledProposal(), "tasks.md": "## [delta]\n- [ ] a\n" };

// Each pattern must hold in both languages.
const CASES = [
  ["starts at the requirements", resources("prd/1-product-requirements/.gitkeep"), /prd-writer/],
  ["goes on to the API", DESIGNED, /api-designer/],
  ["skips what an initial module skips", { ...DESIGNED, ...initial("skip_phases: [api]") }, /db-designer/],
  ["skips what a later phase has passed", { ...DESIGNED, ...resources("test/a.md") }, /test-orchestrator/],
  ["accepts a file for each scenario", { ...DESIGNED, ...initial("", "scenarios: [{ id: S01 }]") }, /api-designer/],
  ["wants a file for each scenario", { ...DESIGNED, ...initial("", "scenarios: [{ id: S02 }]") }, /scenario-architect/],
  ["suggests no launch too early", initial(), /initial/, /gatepost launch|change new/],
  ["suggests the launch", { ...DESIGNED, ...resources("test/a.md", "verify/a.md"), ...initial() }, /gatepost launch/],
  ["asks for a proposal", {}, /demo.*launched.*gatepost change new <slug>.*openlogos change <slug>/s, /ui_prototype/],
  ["passes on the render capability", {
    "logos/.session-capabilities.json": '{ "ui_prototype_render": true }',
  }, /ui_prototype_render=true/],
  ["holds deltas back", activeProposal(), / x.*writing.*Do not write deltas.*git push/s, /例外/],
  ["announces the approval", activeProposal(PLANNED), /ready-to-delta.*approve plan.*proceed to delta-writing/s],
  ["gives a GUI its exception", { ...activeProposal(PLANNED), ...GUI }, /例外.*page-design 原型 delta.*\*\.html/],
  [
    "drops the exception after the plan",
    { ...activeProposal({ ...PLANNED, PLAN_APPROVED: "" }), ...GUI },
    /deltas/,
    /例外/,
  ],
  ["does not repeat a path from the guard file", { [GUARD]: '{"activeChange":"../a"}' }, /gatepost status/, /\.\.\/a/],
  ["guards a new scaffold", scaffoldFiles('a "b": #c', "zh"), /a "b": #c.*zh.*launched.*(Chinese|中文).*change new/s],
];
for (const [behaviour, files, wanted, unwanted] of CASES) {
  Deno.test(`sessionReminder() ${behaviour}`, () => {
    using project = logosProject(files);
    const { headline, context } = sessionReminder(project.machine.disk, project.root);
    for (const language of ["en", "zh"]) {
      assert.doesNotMatch(headline[language], /\n/);
      assert.match(context[language], wanted);
      if (unwanted) assert.doesNotMatch(context[language], unwanted);
    }
  });
}

Deno.test("stepAdvice() quotes the slug in a command", () =>
  assert.match(stepAdvice("smoke-passed", "a b;c").en, /`gatepost change archive 'a b;c'`/));
