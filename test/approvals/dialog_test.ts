import assert from "node:assert/strict";
import { openDialog, settleDialog } from "../../lib/approvals/dialog.ts";
import { agendaOf } from "../../lib/policy/content.ts";
import { Scratch } from "../harness/scratch.ts";
import { boardOf, plannedTask } from "../harness/stages.ts";

const REQUIREMENTS = "docs/features/demo/01-requirements.md";

const CASES = [
  ["records the call's own success", [["s1", "call", true]], "accepted"],
  ["ignores another call", [["s1", "other", true]], "pending"],
  ["ignores another session", [["s2", "call", true]], "pending"],
  ["ends with the call's failure", [["s1", "call", false], ["s1", "call", true]], "pending"],
];
for (const [behaviour, events, status] of CASES) {
  Deno.test(`settleDialog() ${behaviour}`, async () => {
    using repo = await Scratch.repo();
    await plannedTask(repo, "demo", "");
    const project = await repo.project();
    await openDialog(await agendaOf(project), "s1", "call", ["01"]);
    for (const event of events) await settleDialog(await agendaOf(project), ...event);
    assert.equal(await boardOf(repo, 1), status);
  });
}

for (const added of ["More.\n", "{{invalid}}\n"]) {
  Deno.test(`settleDialog() records nothing after ${added.trim()} was added`, async () => {
    using repo = await Scratch.repo();
    await plannedTask(repo, "demo", "");
    const project = await repo.project();
    await openDialog(await agendaOf(project), "s1", "call", ["01-02"]);
    repo.write({ [REQUIREMENTS]: repo.read(REQUIREMENTS) + added });
    assert.match(
      (await settleDialog(await agendaOf(project), "s1", "call", true)).en,
      /not recorded. The content changed/,
    );
    assert.equal(await boardOf(repo, 2), "pending pending");
  });
}

Deno.test("openDialog() names everything in ten lines, whatever the reason holds", async () => {
  using repo = await Scratch.repo();
  await plannedTask(repo, "demo", "");
  const args = ["01-10", "review", "release", "--skip=a\nb\x1b[2J"];
  const { en } = await openDialog(await agendaOf(await repo.project()), "s1", "call", args);
  assert.equal(en.split("\n").length, 10);
  assert.match(en, /10-release.md: a\\nb\\u001b\[2J; Pass the review .*; Release /);
});

Deno.test("openDialog() asks nothing about what is approved already, or what it cannot read", async () => {
  using repo = await Scratch.repo();
  await plannedTask(repo);
  const project = await repo.project();
  await assert.rejects(openDialog(await agendaOf(project), "s1", "call", ["01-07"]), { code: "nothing_to_approve" });
  await assert.rejects(openDialog(await agendaOf(project), "s1", "call", ["08", "--yes"]), { code: "usage" });
});
