import assert from "node:assert/strict";
import { shell, standing } from "../../harness/evidence.ts";
import { CHECKS, codeGate, PLAN } from "../../harness/plans.ts";
import { Scratch } from "../../harness/scratch.ts";
import { approveDirectly, plannedTask } from "../../harness/stages.ts";

const FINISHED = "governance_task_finished";
const POSIX = { ignore: Deno.build.os === "windows" };

for (
  const steps of [
    "task resume demo",
    "task start demo",
    "task drop demo; task resume demo",
    "stage start 09 --task demo; task resume demo",
  ]
) {
  Deno.test(
    `a finished task opens no code after ${steps}, here or in a clone, until a person opens it again`,
    POSIX,
    async () => {
      using repo = await Scratch.repo({ "gatepost.yaml": "workflow: stages\n", "src/app.ts": "1\n" });
      await plannedTask(repo, "demo", "01-09");
      await repo.commit();
      assert.equal(await codeGate(repo), "pass");
      await repo.gatepost("task", "done");
      await repo.git("clone", "-q", ".", "../clone");
      for (const cwd of [".", "../clone"]) {
        for (const step of steps.split("; ")) await repo.gatepost(...step.split(" "), { cwd });
        assert.equal(await codeGate(repo, "src/app.ts", { cwd }), FINISHED);
      }
      await approveDirectly(repo, "01-07");
      assert.equal(await codeGate(repo), "pass");
    },
  );
}

Deno.test("a bound spec keeps its approval and its checks through ticking and archiving", POSIX, async () => {
  const spec = "openspec/changes/a";
  using repo = await Scratch.repo({ "gatepost.yaml": `workflow: stages\n${CHECKS}`, [`${spec}/tasks.md`]: PLAN });
  const task = await plannedTask(repo, "demo", "01-07", {
    type: "important_change",
    specSystem: "openspec",
    specRef: spec,
  });
  await approveDirectly(repo, "scope");
  await repo.gatepost("check");
  repo.write({ [`${spec}/tasks.md`]: PLAN.replace("[ ]", "[x]") });
  await shell(repo, `mkdir openspec/changes/archive; mv ${spec} openspec/changes/archive/2027-01-01-a`);
  assert.deepEqual([await codeGate(repo), await standing(await repo.project(), task)], ["pass", "valid"]);
  repo.write({ "openspec/changes/archive/2027-01-01-a/tasks.md": "Something else.\n" });
  assert.equal(await codeGate(repo), "governance_approval_required");
});
