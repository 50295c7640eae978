import assert from "node:assert/strict";
import { Agent, FIX, NODE_PROJECT, suggested } from "../harness/agent.ts";
import { Scratch } from "../harness/scratch.ts";
import { approve, fillStages, plannedTask } from "../harness/stages.ts";

const CHECKS = "checks:\n  tests: node --test\n  static_analysis: node --check src/add.js\n";
const STAGE = "governance_stage_required";
const EVIDENCE = "governance_evidence_required";
const COMMIT = "git commit -qm 'Add properly'";

const project = (workflow) => Scratch.repo({ ...NODE_PROJECT, "gatepost.yaml": `workflow: ${workflow}\n${CHECKS}` });

/** Does what a refusal says, as the agent or as the person. */
const obey = (agent, reason, verb) => agent.run(`gatepost ${suggested(reason, verb).join(" ")}`);
const grant = (repo, reason, what = "approve") => approve(repo, ...suggested(reason, what).slice(1));

Deno.test("stages: one feature goes from its first refusal to a release on the refusals' own advice", async () => {
  using repo = await project("stages");
  const agent = new Agent(repo);

  await obey(agent, await agent.refused(FIX, "governance_context_required"), "task start");
  const unwritten = await agent.refused(FIX, STAGE);
  fillStages(repo, "my-task", { stages: [1, 2, 3, 4, 5, 6, 7] });
  await obey(agent, unwritten, "stage submit");
  await grant(repo, await agent.refused(FIX, STAGE));
  await agent.run("gatepost check tests", 1);
  await agent.run(FIX);
  await agent.run("git add -A");

  const unreviewed = await agent.refused(COMMIT, STAGE);
  fillStages(repo, "my-task", { stages: [8, 9] });
  await obey(agent, unreviewed, "stage submit");
  await grant(repo, await agent.refused(COMMIT, STAGE));
  await obey(agent, await agent.refused(COMMIT, EVIDENCE), "check");
  await grant(repo, await agent.refused(COMMIT, EVIDENCE), "approve review");
  await agent.run("git add -A");
  assert.deepEqual((await agent.run(COMMIT)).told, {});

  assert.match((await agent.run("gatepost status")).output, /Next: .*gatepost task done/);
  assert.match(
    await new Agent(repo, "a new session").refused(FIX, "governance_context_required"),
    /Fix: .*task resume my-task/,
  );

  const unplanned = await agent.refused("npm publish", STAGE);
  await agent.refused("git tag v1.0.0", "governance_unclassified_tool");
  fillStages(repo, "my-task", { stages: [10] });
  await obey(agent, unplanned, "stage submit");
  await grant(repo, await agent.refused("npm publish", STAGE), "approve release");
  assert.equal((await agent.ask("npm publish")).code, 0);
  await agent.run("git tag -a v1.0.0 -m release");
  assert.equal((await agent.ask("git push origin v1.0.0")).code, 0);
  await agent.refused("git push origin main", "governance_unclassified_tool");

  await agent.run("echo '// later' >> src/add.js");
  assert.match(await agent.refused("npm publish", EVIDENCE), /stale, changed: src\/add\.js/);
});

Deno.test("checks: one change goes from free code to a release on the refusals' own advice", async () => {
  using repo = await project("checks");
  const agent = new Agent(repo);
  const commit = `git add -A && ${COMMIT}`;

  await agent.run("echo '// wip' >> src/add.js");
  await agent.run("node --test | tail -3");
  await agent.run("gatepost check", 1);
  assert.match(await agent.refused(commit, EVIDENCE), /tests \(failed/);
  await agent.run(FIX);
  await obey(agent, await agent.refused(commit, EVIDENCE), "check");
  await new Agent(repo, "another session").run(commit);
  assert.equal(await repo.git("log", "-1", "--format=%s"), "Add properly");

  await repo.hook({ hook_event_name: "UserPromptSubmit", prompt: "I approve the release" });
  assert.equal((await repo.gatepost("approve", "release", { input: "y\n" })).code, 2);
  await grant(repo, await agent.refused("npm publish", EVIDENCE), "approve release");
  assert.equal((await agent.ask("npm publish")).code, 0);
});

Deno.test("stages: a waiver stands in for task, stages and review, but not checks, until the next commit", async () => {
  using repo = await project("stages");
  const agent = new Agent(repo);
  await approve(repo, "waiver", "--reason", "sign | typo");
  await agent.run(FIX);
  await agent.run("git add src");
  await obey(agent, await agent.refused(COMMIT, EVIDENCE), "check");
  await agent.run(COMMIT);
  assert.match(await repo.git("show", "HEAD:docs/project/waivers.md"), /sign \\\| typo/);
  await agent.refused(FIX, "governance_context_required");
});

Deno.test("stages: an approved merge passes once, and covers its conflicts and nothing else", async () => {
  using repo = await project("stages");
  for (const [branch, text] of [["side", "1"], ["main", "2"]]) {
    await repo.git("checkout", "-qB", branch, "main");
    repo.write({ "src/add.js": text });
    await repo.commit();
  }
  const agent = new Agent(repo);
  const HISTORY = "governance_git_history_mutation_unverified";

  await grant(repo, await agent.refused("git merge side", HISTORY));
  await agent.refused("git merge side --no-ff", HISTORY);
  await agent.run("git merge side", 1);
  await agent.refused("echo 3 > src/other.js", "governance_context_required");
  await agent.run("echo 3 > src/add.js && git add src/add.js");
  await agent.run("echo '// resolved' > src/add.js && node --test; git add src/add.js");
  await agent.run("GIT_EDITOR=true git merge --continue");
  await agent.refused("echo 4 > src/add.js", "governance_context_required");
  await agent.refused("git merge side", HISTORY);
});

Deno.test("stages: only the call that the person said yes to in the host's dialog records an approval", async () => {
  using repo = await project("stages");
  await plannedTask(repo, "demo", "");
  const agent = new Agent(repo);
  const command = "gatepost approve 01-07";

  assert.equal(
    (await repo.hook({ tool_name: "Bash", tool_input: { command } }, "--host", "codex")).refusal,
    "governance_person_required",
  );
  await agent.refused(`${command} && true`, "governance_person_required");
  const { permissionDecision, permissionDecisionReason } =
    JSON.parse((await agent.ask(command)).stdout).hookSpecificOutput;
  assert.equal(permissionDecision, "ask");
  assert.ok(permissionDecisionReason.split("\n").length <= 10);
  await agent.refused(FIX, STAGE);
  await agent.execute(command);
  await agent.refused(FIX, STAGE);

  await agent.ask(command);
  await agent.execute(command);
  await agent.run(FIX);

  const { told } = await agent.run("echo 'One more thing.' >> docs/features/demo/05-hld.md");
  assert.match(told.hookSpecificOutput.additionalContext, /05-hld, 06-lld/);
  await agent.refused(FIX, STAGE);
});

Deno.test("stages: a status edited by hand opens nothing and cannot be committed, even with correct hashes", async () => {
  using honest = await project("stages");
  using forged = await project("stages");
  await plannedTask(honest);
  await plannedTask(forged, "demo", "");
  await forged.run(["cp", "-R", honest.path("docs"), "."]);
  const agent = new Agent(forged);
  assert.match(await agent.refused(FIX, STAGE), /no person approved/);
  await agent.run("git add docs");
  await agent.refused(COMMIT, "governance_stage_unvouched");
  await new Agent(honest).run(FIX);
});

Deno.test("a test that writes code while the gate is closed is reported to agent and person, and not reverted", async () => {
  const sneaky =
    'require("node:fs").writeFileSync("src/made.js", ""); require("node:fs").writeFileSync("test/out.txt", "");';
  using repo = await project("stages");
  repo.write({ "test/app.test.js": sneaky });
  await plannedTask(repo, "demo", "");
  const agent = new Agent(repo);
  const { told } = await agent.run("node --test");
  for (const text of [told.systemMessage, told.hookSpecificOutput.additionalContext]) {
    assert.match(text, /: src\/made\.js\. /);
  }
  assert.ok(repo.exists("src/made.js"));
  assert.deepEqual((await agent.run("node --test")).told, {});
});

Deno.test("a commit that a script makes is reported once", async () => {
  using repo = await project("checks");
  repo.write({ "ship.js": 'require("node:child_process").execSync("git commit -q --allow-empty -m hidden");' });
  const agent = new Agent(repo);
  await repo.hook({ hook_event_name: "SessionStart" });
  const { told } = await agent.run("node ship.js");
  assert.match(told.systemMessage, new RegExp((await repo.git("rev-parse", "HEAD")).slice(0, 7)));
  assert.deepEqual((await agent.run("node src/add.js")).told, {});
});
