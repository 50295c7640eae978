import assert from "node:assert/strict";
import { currentTask } from "../../lib/plans/flowguard/tasks.ts";
import { GATEPOST, Scratch } from "../harness/scratch.ts";
import { approveDirectly, boardOf, fillStages, plannedTask } from "../harness/stages.ts";

/** The arguments of the command that some output ends with. */
const lastCommand = ({ stdout }) => /gatepost ([^:：\n]+)\n$/.exec(stdout)[1].split(" ");

for (const language of ["en", "zh"]) {
  Deno.test(`task start leads to the approval by its own messages (${language})`, async () => {
    using repo = await Scratch.repo({ "gatepost.yaml": `language: ${language}\n`, "src/app.ts": "" });
    const started = await repo.gatepost("task", "start", "demo", { cwd: "src" });
    assert.equal((await currentTask(await repo.project(), "any")).id, "demo");
    fillStages(repo, "demo", { stages: [1, 2, 3, 4, 6, 7] });
    const failed = await repo.gatepost(...lastCommand(started));
    assert.equal(failed.code, 1);
    assert.match(failed.stdout, /^docs\/features\/demo\/05-hld.md:\d+: /m);
    const report = JSON.parse((await repo.gatepost("validate", "--json")).stdout);
    assert.deepEqual([report.ok, Object.keys(report.issues[0])], [false, ["level", "path", "line", "message", "fix"]]);
    fillStages(repo, "demo", { stages: [5] });
    assert.equal((await repo.gatepost("validate")).code, 0);
    const submitted = await repo.gatepost(...lastCommand(failed));
    assert.deepEqual(lastCommand(submitted), ["approve", "01-07", "--task", "demo"]);
  });
}

Deno.test("task start attaches only the session whose call the hook saw", async () => {
  using repo = await Scratch.repo();
  await repo.bash("gatepost task start demo");
  await repo.gatepost("task", "start", "demo");
  assert.equal((await repo.writeTool("test/a.test.ts")).code, 0);
  assert.equal(
    (await repo.writeTool("test/a.test.ts", "", { session_id: "s2" })).refusal,
    "governance_context_required",
  );
});

Deno.test("task resume recovers a task, its terms and its approvals from the documents", async () => {
  using repo = await Scratch.repo({ "openspec/changes/my spec/proposal.md": "Why.\n" });
  await repo.gatepost(
    "task",
    "start",
    "demo",
    "--type",
    "incident",
    "--spec",
    "changes/my spec",
    "--require",
    "spec_verified",
    { cwd: "openspec" },
  );
  fillStages(repo, "demo");
  await approveDirectly(repo, "01-07");
  await repo.commit();
  Deno.removeSync(repo.env.GATEPOST_STATE_DIR, { recursive: true });
  assert.match(
    (await repo.gatepost("task", "list")).stdout,
    /^demo +paused +incident +08-review\n.*task resume demo\n$/,
  );
  const { task } = JSON.parse((await repo.gatepost("task", "resume", "demo", "--json")).stdout);
  const terms = { specSystem: "openspec", specRef: "openspec/changes/my spec", requiredEvidence: ["spec_verified"] };
  assert.deepEqual(task, { ...task, ...terms, status: "active" });
  assert.equal((await repo.writeTool("src/app.ts")).code, 0);
});

Deno.test("validate also checks a later stage, once it is begun", async () => {
  using repo = await Scratch.repo();
  await plannedTask(repo, "demo", "");
  const review = "docs/features/demo/08-review.md";
  const validate = async () => JSON.parse((await repo.gatepost("validate", "--json")).stdout);
  repo.write({ [review]: `${repo.read(review)}{{more}}\n` });
  assert.equal((await validate()).ok, true);
  await repo.gatepost("stage", "submit", "08");
  const { ok, issues, next } = await validate();
  assert.deepEqual([ok, issues.map(({ path }) => path)], [false, [review]]);
  assert.match(next, /stage submit 01-08 --task demo$/);
});

Deno.test("task done and validate end with lines that stand by themselves", async () => {
  using repo = await Scratch.repo();
  await repo.gatepost("task", "start", "look", "--type", "read_only");
  assert.match((await repo.gatepost("validate")).stdout, /^A read-only task /);
  assert.match((await repo.gatepost("task", "done")).stdout, /\nStart a task, /);
});

Deno.test("stage start reopens an approved stage only when it is named alone", async () => {
  using repo = await Scratch.repo();
  await plannedTask(repo, "demo", "01-02");
  assert.match((await repo.gatepost("stage", "start", "01-03")).stdout, /In progress: 03\.\n.*left alone: 01-02/);
  await repo.gatepost("stage", "start", "02-architecture");
  assert.equal(await boardOf(repo, 3), "accepted in_progress in_progress");
});

Deno.test({
  name: "task and stage work where only the work folder of the state can be written",
  ignore: Deno.build.os === "windows",
  async fn() {
    using repo = await Scratch.repo();
    await plannedTask(repo);
    await repo.commit();
    const { stateDir } = await repo.project();
    const permit = (mode) =>
      repo.run(["sh", "-c", `chmod ${mode} "$0" && chmod -R ${mode} "$0/ledger" .git`, stateDir]);
    // File permissions do not bind root until it gives that power up.
    const confined = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
    await permit("u-w");
    try {
      for (
        const args of [["stage", "start", "07"], ["stage", "submit", "07"], ["task", "start", "next"], ["task", "drop"]]
      ) {
        const { code, stderr } = await repo.run([...confined, ...GATEPOST, ...args]);
        assert.deepEqual([code, stderr], [0, ""]);
      }
    } finally {
      await permit("u+w");
    }
  },
});

const MISTAKES = [
  [["task", "start", "Fix Login"], /gatepost task start fix-login/],
  [["task", "start", "a", "--spec", "../home"], /inside the project/],
  [["task", "start", "a", "--type", "big"], /one of read_only/],
  [["task", "resume", "ghost"], /no task "ghost"/],
  [["stage", "submit", "11"], /no stage/],
  [["validate"], /No task is active/],
];
for (const [args, message] of MISTAKES) {
  Deno.test(`${args.join(" ")} says what is wrong, and writes nothing`, async () => {
    using repo = await Scratch.repo();
    const { code, stderr } = await repo.gatepost(...args);
    assert.deepEqual([code, repo.exists("docs")], [3, false]);
    assert.match(stderr, message);
  });
}
