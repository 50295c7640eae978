import assert from "node:assert/strict";
import { DISK } from "../../../lib/core/disk.ts";
import { isLaunched, launchedModules, markerText, readProposalState } from "../../../lib/plans/openlogos/state.ts";
import { activeProposal, GUARD, logosProject, PROJECT_YAML, withBomAndCrlf } from "../../harness/proposals.ts";

const LIFECYCLES = [
  ["takes an empty file as initial", "", []],
  ["takes no modules as initial", "project: { name: a }\nmodules:\n", []],
  ["takes no lifecycle as initial", "modules:\n  - id: core\n", []],
  ["is not fooled by a comment", "modules:\n  - id: core # lifecycle: launched\n    lifecycle: initial\n", []],
  ["ignores a lifecycle outside the modules", "lifecycle: launched\nmodules: []\n", []],
  ["reads flow style and quotes", `modules: [{id: a, lifecycle: "launched"}, {id: b, lifecycle: initial}]`, ["a"]],
  ["reads a BOM and CRLF", withBomAndCrlf("# 项目\nmodules:\n  - id: 核心\n    lifecycle: 'launched'\n"), ["核心"]],
];
for (const [behaviour, text, want] of LIFECYCLES) {
  Deno.test(`launchedModules() ${behaviour}`, () => {
    assert.deepEqual(launchedModules(text), want);
    assert.equal(isLaunched(text), want.length > 0);
  });
}

const BROKEN = [
  ["bad syntax", "modules:\n  - id: a\n lifecycle: launched\n", /logos-project\.yaml:3: not valid YAML/],
  ["a misspelt lifecycle", "modules:\n  - id: a\n    lifecycle: Launched\n", /:3: .* must be initial \| launched/],
  ["modules as a map", "a: 1\nmodules:\n  core: { lifecycle: launched }\n", /:2: modules must be <list>/],
  ["a module as a word", "modules:\n  - core\n", /:2: modules\.0 must be <map>/],
  ["a list as the file", "- lifecycle: launched\n", /:1: the file must be <map>/],
];
for (const [what, text, message] of BROKEN) {
  Deno.test(`isLaunched() names the line of ${what}`, () =>
    assert.throws(() => isLaunched(text), { code: "config_invalid", message }));
}

const UNNAMED = { slug: undefined, plan: "waiting" };
const naming = (slug) => ({ [GUARD]: JSON.stringify({ activeChange: slug }), "PLAN_APPROVED": "" });
const GUARDS = [
  ["no guard file", {}, undefined],
  ["a plan that waits", activeProposal(), { slug: "x", plan: "waiting" }],
  ["an empty approval marker", activeProposal({ PLAN_APPROVED: "" }), { slug: "x", plan: "approved" }],
  ...[
    ["OpenLogos's marker", '{"ui_prototype_rendered": true, "pages": [], "hashes": {}}', "approved"],
    ["a marker of this proposal", markerText("Why.\n"), "approved"],
    ["a marker of an earlier text", markerText("Because.\n"), "changed"],
  ].map((
    [what, PLAN_APPROVED, plan],
  ) => [what, activeProposal({ PLAN_APPROVED, "proposal.md": "Why.\n" }), { slug: "x", plan }]),
  ["a BOM", { [GUARD]: withBomAndCrlf('{\n"activeChange": "x"\n}\n') }, { slug: "x", plan: "waiting" }],
  ["a slug that only OpenLogos makes", naming("Fix_登录"), { slug: "Fix_登录", plan: "waiting" }],
  ["an empty guard file", { [GUARD]: "" }, UNNAMED],
  ["a guard file with no slug", { [GUARD]: "{}" }, UNNAMED],
  ...["../..", "..\\..", "..", ".", "", "archive", "archive/old", "a\nb", 7]
    .map((slug) => [`the slug ${JSON.stringify(slug)} as none`, naming(slug), UNNAMED]),
];
for (const [what, files, active] of GUARDS) {
  Deno.test(`readProposalState() reads ${what}`, () => {
    using project = logosProject(files);
    assert.deepEqual(readProposalState(DISK, project.root), { launched: true, active });
  });
}

Deno.test("readProposalState() takes a missing project file as initial, but not an unreadable one", () => {
  using project = logosProject();
  Deno.writeFileSync(project.path(PROJECT_YAML), new Uint8Array([0xff, 0xfe, 0x6d, 0]));
  assert.throws(() => readProposalState(DISK, project.root), { code: "file_not_text" });
  Deno.removeSync(project.path(PROJECT_YAML));
  assert.equal(readProposalState(DISK, project.root).launched, false);
});
