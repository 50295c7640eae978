import assert from "node:assert/strict";
import { isGranted, recordRefusal } from "../../lib/approvals/grants.ts";
import { activeWaiver } from "../../lib/approvals/waiver.ts";
import { loadEvidence } from "../../lib/checks/record.ts";
import { ownerOf } from "../../lib/plans/flowguard/evidence.ts";
import { startStages } from "../../lib/plans/flowguard/moves.ts";
import { scopeApproved } from "../../lib/plans/flowguard/scope.ts";
import { readLog } from "../../lib/project/log.ts";
import { Scratch } from "../harness/scratch.ts";
import { approveDirectly, boardOf, plannedTask } from "../harness/stages.ts";
import { realigned } from "../plans/flowguard/documents/samples.ts";

const REQUIREMENTS = "docs/features/demo/01-requirements.md";
const rewrite = (repo, path, change) => repo.write({ [path]: change(repo.read(path)) });
const numbers = (names) => names.map((name) => name.slice(0, 2)).join(" ");

Deno.test("recordAnswer() leaves satisfied stages alone, and renews those that lapsed only through a changed one", async () => {
  using repo = await Scratch.repo();
  await plannedTask(repo, "demo", "01-04");
  await approveDirectly(repo, "05", "--skip", "too small");
  await approveDirectly(repo, "07", "--inherit", "the handbook");
  assert.equal(numbers(await approveDirectly(repo, "01-08")), "06 08");
  rewrite(repo, REQUIREMENTS, (text) => `${text}More.\n`);
  rewrite(repo, "docs/features/demo/06-lld.md", (text) => `${text}More.\n`);
  assert.equal(numbers(await approveDirectly(repo, "01")), "01 03 04 05");
  assert.equal(await boardOf(repo, 8), "accepted accepted accepted accepted skipped content inherited upstream");
  assert.match(repo.read("docs/features/demo/05-hld.md"), /\| Approval \| terminal:\S+ too small \|/);
  assert.equal(
    readLog(await repo.project()).filter(({ type, code }) => type === "approval" && code === "05-hld").length,
    2,
  );
});

Deno.test("recordAnswer() does not renew test cases that miss a new requirement", async () => {
  using repo = await Scratch.repo();
  await plannedTask(repo);
  const added = "### Requirement: b\n`demo/REQ-2` It MUST.\n#### Scenario: b\n## 4.";
  rewrite(repo, REQUIREMENTS, (text) => text.replace("## 4.", added));
  await assert.rejects(approveDirectly(repo, "01-07"), {
    exit: 1,
    message: /04-testcases.md:\d+: No case covers demo\/REQ-2/,
  });
  assert.equal(numbers(await approveDirectly(repo, "01")), "01 03");
});

for (const language of ["en", "zh"]) {
  Deno.test(`recordAnswer() holds on a realigned document, keeping its BOM, line endings and mode (${language})`, async () => {
    using repo = await Scratch.repo({ "gatepost.yaml": `language: ${language}\n` });
    const task = await plannedTask(repo, "demo", "");
    rewrite(repo, REQUIREMENTS, (text) => `\ufeff${realigned(text).replaceAll("\n", "\r\n")}`);
    const before = repo.read(REQUIREMENTS).split("\r\n");
    if (Deno.build.os !== "windows") Deno.chmodSync(repo.path(REQUIREMENTS), 0o640);
    const { mode } = Deno.statSync(repo.path(REQUIREMENTS));
    await approveDirectly(repo, "01", "review");
    assert.equal(await boardOf(repo, 1), "accepted");
    assert.equal(
      (await loadEvidence(await repo.project(), task && ownerOf(await repo.project(), task))).kinds.semantic_review
        .state,
      "valid",
    );
    assert.equal(repo.read(REQUIREMENTS).split("\r\n").filter((line, index) => line !== before[index]).length, 4);
    assert.equal(Deno.statSync(repo.path(REQUIREMENTS)).mode, mode);
    rewrite(repo, REQUIREMENTS, realigned);
    assert.equal(await boardOf(repo, 1), language === "en" ? "accepted" : "content");
  });
}

Deno.test("recordAnswer() does not revive a release by accepting an unchanged feature again", async () => {
  using repo = await Scratch.repo();
  const task = await plannedTask(repo, "demo", "01-10");
  for (const [words, status] of [["09-10", "accepted"], ["09", "pending_acceptance"]]) {
    await startStages(await repo.project(), task, ["09-docs"], ["09-docs"]);
    await approveDirectly(repo, words);
    assert.match(await boardOf(repo, 10), new RegExp(`accepted ${status}$`));
  }
});

const REFUSED = [
  ["a stage before the earlier ones", ["03"], "governance_stage_required", /stages 01-02 of task demo/],
  ["a skip before the earlier ones", ["03", "--skip", "x"], "governance_stage_required", /01-02/],
  ["a release before the stages", ["release"], "governance_stage_required", /01-09/],
  ["another workflow's subject", ["plan"], "usage", /no "plan"/],
  ["a backward range", ["07-01"], "usage", /no "07-01"/],
  ["a waiver without a reason", ["waiver"], "usage", /--reason/],
  ["an empty reason", ["01", "--skip", " "], "usage", /1 to 300/],
  ["a skip and an inheritance at once", ["01", "--skip", "a", "--inherit", "b"], "usage", /either/],
  ["a skipped review", ["review", "--skip", "a"], "usage", /only with stages/],
  ["an unknown refusal", ["01", "r-00000000"], "unknown_refusal", /r-00000000/],
];
Deno.test("prepareQuestion() refuses", async (test) => {
  using repo = await Scratch.repo();
  await plannedTask(repo, "demo", "");
  for (const [what, args, code, message] of REFUSED) {
    await test.step(what, () => assert.rejects(approveDirectly(repo, ...args), { code, message }));
  }
  assert.equal(await boardOf(repo, 1), "pending");
});

Deno.test("scopeApproved() lapses with the spec, but not with its checklist", async () => {
  const path = "openspec/changes/x/tasks.md";
  using repo = await Scratch.repo({ [path]: "- [ ] one\n" });
  const task = await plannedTask(repo, "demo", "", {
    type: "important_change",
    specSystem: "openspec",
    specRef: "openspec/changes/x",
  });
  const project = await repo.project();
  assert.equal(await scopeApproved(project, task), false);
  await approveDirectly(repo, "scope");
  repo.write({ [path]: "- [x] one\n" });
  assert.equal(await scopeApproved(project, task), true);
  assert.equal(await scopeApproved(project, { ...task, parent: "other" }), false);
  repo.write({ [path]: "- [x] one\n- [ ] two\n" });
  assert.equal(await scopeApproved(project, task), false);
});

Deno.test("activeWaiver() lasts until the next commit, and a reset does not bring it back", async () => {
  using repo = await Scratch.repo();
  const project = await repo.project();
  await approveDirectly(repo, "waiver", "--reason", "a | b\nc");
  assert.deepEqual(await activeWaiver(project), { reason: "a | b\nc" });
  assert.match(repo.read("docs/project/waivers.md"), /\|\n\| \S+ \| \w{12} \| a \\\| b c \|\n$/);
  await repo.commit();
  assert.equal(await activeWaiver(project), undefined);
  await repo.git("reset", "-q", "HEAD~");
  assert.equal(await activeWaiver(project), undefined);
});

const RELEASES = [
  ["stages", "", "valid"],
  ["checks", "", "valid"],
  ["checks", "checks: { release_readiness: ./ready }\n", "missing"],
];
for (const [workflow, checks, readiness] of RELEASES) {
  Deno.test(`recordAnswer() binds review and release to the content under ${workflow}, with readiness ${readiness}`, async () => {
    using repo = await Scratch.repo({ "gatepost.yaml": `workflow: ${workflow}\n${checks}` });
    const task = workflow === "stages" ? await plannedTask(repo, "demo", "01-09") : undefined;
    const project = await repo.project();
    await approveDirectly(repo, "review", "release");
    const { kinds } = await loadEvidence(project, task && ownerOf(project, task));
    const states = [kinds.semantic_review, kinds.user_acceptance, kinds.release_readiness].map(({ state }) => state);
    assert.deepEqual(states, ["valid", "valid", readiness]);
    repo.write({ "src/late.ts": "x\n" });
    assert.equal((await loadEvidence(project, task && ownerOf(project, task))).kinds.user_acceptance.state, "stale");
  });
}

Deno.test("recordAnswer() grants one refusal", async () => {
  using repo = await Scratch.repo();
  const project = await repo.project();
  const digest = "ab".repeat(32);
  await recordRefusal(project, { digest, code: "governance_unclassified_tool", subject: "git push" });
  assert.equal(await isGranted(project, digest), false);
  await approveDirectly(repo, "r-abababab");
  assert.equal(await isGranted(project, digest), true);
});
