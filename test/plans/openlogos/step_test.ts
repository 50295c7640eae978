import assert from "node:assert/strict";
import { deriveStep } from "../../../lib/plans/openlogos/step.ts";
import { activeProposal, filledProposal, logosProject, PROJECT_YAML } from "../../harness/proposals.ts";

const tasks = (text) => ({ "tasks.md": text });
const says = (text) => ({ "proposal.md": filledProposal(text) });
const PLANNED = { ...says(""), ...tasks("## [delta]\n- [ ] spec\n## [code]\n- [ ] slice\n") };
const MERGED = { SPEC_MERGED: "" };
const DEPLOYING = { VERIFY_PASS: "", ...tasks("## [deploy]\n- [x] ship\n") };
const DEPLOYED = { ...DEPLOYING, DEPLOY_DONE: "" };
const deployment = (line) => says(`## 部署影响\n- ${line}\n`);
const PROTOTYPE = { "deltas/prd/2-product-design/2-page-design/core-01-a.html": "" };
const UI = says("## UI/UX Change Declaration\n```yaml\nui_impact: true\n```\n");
const product = (type) => ({ [`../../../${PROJECT_YAML}`]: `modules: [{ id: core, product_type: ${type} }]` });

const CASES = [
  ["writing", "an empty proposal", { "proposal.md": "" }],
  ["writing", "a stock task", tasks("## [code]\n- [ ] 实现代码变更\n")],
  ["writing", "no tasks", tasks("\n")],
  ["ready-to-delta", "a plan with nothing begun", { "deltas/api/.gitkeep": "", "deltas/notes.md": "" }],
  ["ready-to-delta", "only prototypes in a GUI", { ...PROTOTYPE, ...UI, ...product("web") }],
  ["delta-writing", "prototypes in a CLI", { ...PROTOTYPE, ...UI, ...product("cli") }],
  ["delta-writing", "prototypes with no ui_impact", { ...PROTOTYPE, ...product("web") }],
  ["delta-writing", "a delta beside prototypes", { ...PROTOTYPE, ...UI, ...product("web"), "deltas/api/a.yaml": "" }],
  ["delta-writing", "an approved plan", { PLAN_APPROVED: "" }],
  ["delta-writing", "one delta item checked", tasks("## [delta]\n- [x] a\n- [ ] b\n")],
  ["delta-writing", "untagged tasks, not all checked", { ...tasks("- [x] a\n- [ ] b\n"), "deltas/api/a.yaml": "" }],
  ["ready-to-merge", "untagged tasks, all checked", { ...tasks("- [x] a\n"), "deltas/api/a.yaml": "" }],
  ["ready-to-merge", "every delta item checked", tasks("## [delta]\n- [x] a\n## [code]\n- [ ] b\n")],
  ["spec-complete-required", "code and no delta", tasks("## [code]\n- [ ] slice\n")],
  ["ready-to-verify", "neither code nor delta", tasks("## [deploy]\n- [ ] ship\n")],
  ["merge-generated", "a merge prompt", { "MERGE_PROMPT.md": "" }],
  ["merge-generated", "the merge prompt's marker", { MERGE_PROMPT_GENERATED: "", "proposal.md": "" }],
  ["test-id-required", "no slices and no ids", { ...MERGED, ...tasks("## [code]\n- [ ] [slices]\n"), VERIFY_PASS: "" }],
  ["test-id-required", "stand-in ids", {
    ...MERGED,
    ...tasks("- [x] a\n"),
    ...says("code-level: UT-S01-xx, ST-S02-*"),
  }],
  ["ready-to-implement", "a test delta", { ...MERGED, ...tasks("- [x] a\n"), "deltas/test/a.md": "| UT-S01-01 |" }],
  ["ready-to-implement", "unapproved slices", { MERGED: "" }],
  ["coding", "approved slices", { ...MERGED, SLICES_APPROVED: "" }],
  ["ready-to-verify", "finished slices", { ...MERGED, ...tasks("## [code]\n- [x] slice\n") }],
  ["ready-to-verify", "a merge that needs no code", { ...MERGED, ...tasks("## [delta]\n- [x] a\n") }],
  ["verify-failed", "a failure beside a pass", { VERIFY_FAIL: "", VERIFY_PASS: "" }],
  ["verify-passed", "no deployment", { VERIFY_PASS: "" }],
  ["verify-passed", "a deployment with no tasks", { VERIFY_PASS: "", ...deployment("是否需要部署：是") }],
  ["verify-passed", "tasks with no deployment", { ...DEPLOYING, ...deployment("是否需要部署：否") }],
  ["ready-to-deploy", "no marker", { ...DEPLOYING, ...deployment("是否需要部署：是") }],
  ["ready-to-deploy", "an open deploy task", { ...DEPLOYED, ...tasks("## [deploy]\n- [ ] ship\n") }],
  ["deploy-done", "no smoke tests", DEPLOYED],
  ["ready-to-smoke", "declared smoke", { ...DEPLOYED, ...deployment("是否需要 smoke：是") }],
  ["ready-to-smoke", "smoke tests on disk", { ...DEPLOYED, "../../resources/test/smoke/a.md": "" }],
  ["deploy-done", "declined smoke", {
    ...DEPLOYED,
    ...deployment("Smoke required: no"),
    "../../resources/test/smoke/a.md": "",
  }],
  ["smoke-passed", "its marker", { ...DEPLOYED, SMOKE_PASS: "" }],
  ["smoke-failed", "a failure beside a pass", { ...DEPLOYED, SMOKE_PASS: "", SMOKE_FAIL: "" }],
];
for (const [want, what, files] of CASES) {
  Deno.test(`deriveStep() gives ${want} for ${what}`, () => {
    using project = logosProject(activeProposal({ ...PLANNED, ...files }));
    assert.equal(deriveStep(project.machine.disk, project.root, "x"), want);
  });
}
