import assert from "node:assert/strict";
import { Scratch } from "../harness/scratch.ts";
import { fillStages } from "../harness/stages.ts";
import { filesUnder, supervisedFiles } from "../harness/supervised.ts";

const send = (repo, hook_event_name, fields) => repo.hook({ hook_event_name, ...fields }, "--host", "claude");
const stop = async (repo, fields) => JSON.parse((await send(repo, "Stop", fields)).stdout || "{}");
const json = async (repo, ...args) => JSON.parse((await repo.gatepost(...args, "--json")).stdout);

/** As an agent runs it: the hook sees the command first. */
async function asAgent(repo, session_id, ...args) {
  assert.equal((await repo.bash(`gatepost ${args.join(" ")}`, { session_id })).code, 0);
  return await repo.gatepost(...args);
}

Deno.test("ralph ends on a pass at the current content, whatever the model says", async () => {
  using repo = await Scratch.repo(supervisedFiles());
  await send(repo, "UserPromptSubmit", { prompt: "ralph: mend it" });
  assert.match((await stop(repo, { last_assistant_message: "All tests pass." })).reason, /tests \(missing\)/);
  repo.write({ "src/app.ts": "// fixed\n" });
  assert.equal((await repo.gatepost("check")).code, 0);
  repo.write({ "src/app.ts": "// fixed twice\n" });
  assert.match((await stop(repo)).reason, /tests \(stale\)/);
  await repo.gatepost("check");
  const { decision, systemMessage } = await stop(repo);
  assert.deepEqual([decision, systemMessage.split("\n")[0]], [
    undefined,
    "[ralph] done: tests passed on the current content",
  ]);
});

Deno.test("no mode holds an agent whose next step is a person's approval", async () => {
  using repo = await Scratch.repo(supervisedFiles("true", "stages"));
  await send(repo, "UserPromptSubmit", { prompt: "ralph" });
  assert.equal((await stop(repo)).decision, "block");
  await asAgent(repo, "s1", "task", "start", "login");
  fillStages(repo, "login");
  const submitted = await asAgent(repo, "s1", "stage", "submit", "01-07");
  assert.equal(submitted.code, 0, submitted.stderr);
  const { decision, systemMessage } = await stop(repo);
  assert.equal(decision, undefined);
  assert.match(systemMessage, /^\[ralph\] waiting: [^]*gatepost approve[^]* \| timeout: 120 min/);
});

Deno.test("mode start binds to the agent that ran it, or to the next session after a person", async () => {
  using repo = await Scratch.repo(supervisedFiles());
  const owners = async () => (await json(repo, "mode", "status")).modes.map(({ mode, session }) => [mode, session]);
  await asAgent(repo, "s2", "mode", "start", "ultrawork");
  assert.match((await repo.gatepost("mode", "start", "autopilot", "a", "shop")).stdout, /next session/);
  assert.deepEqual(await owners(), [["ultrawork", "s2"], ["autopilot", null]]);
  assert.match((await stop(repo)).reason, /Task: a shop/);
  assert.equal((await repo.gatepost("mode", "start", "ultrapilot")).code, 2);
  await asAgent(repo, "s2", "mode", "stop");
  assert.deepEqual(await owners(), [["autopilot", "s1"]]);
  await repo.gatepost("mode", "stop");
  assert.deepEqual(await owners(), []);
});

Deno.test("mode phase walks a team, which resumes only if it was kept", async () => {
  using repo = await Scratch.repo(supervisedFiles());
  const steps = [
    ["start team", 0],
    ["phase team-prd", 0],
    ["phase team-exec", 2],
    ["phase team-exec --plan t.sh", 0],
    ["stop team --keep", 0],
    ["phase team-exec", 0],
    ["phase team-verify --tasks 2/2", 0],
    ["stop team", 0],
    ["phase team-plan", 3],
  ];
  for (const [words, code] of steps) assert.equal((await repo.gatepost("mode", ...words.split(" "))).code, code, words);
});

Deno.test("a mode or session that is a path is a usage error and touches no file", async () => {
  using repo = await Scratch.repo(supervisedFiles());
  const before = filesUnder(repo.base);
  const lines = ["start ../../x", "start swarm", "stop ../../x", "start ralph --session ../../x"];
  for (const words of [...lines.map((line) => `mode ${line}`), "agents --session ../../x"]) {
    assert.equal((await repo.gatepost(...words.split(" "))).code, 3, words);
  }
  assert.deepEqual(filesUnder(repo.base), before);
});

Deno.test("with the supervisor off, a keyword holds nothing and mode start says how to switch it on", async () => {
  using repo = await Scratch.repo(supervisedFiles("false"));
  await send(repo, "UserPromptSubmit", { prompt: "ralph" });
  await repo.bash("ls", { agent_id: "a1" });
  assert.equal((await stop(repo)).decision, undefined);
  assert.match((await repo.gatepost("mode", "start", "ralph")).stderr, /supervisor: true/);
  assert.equal(repo.exists(`${(await repo.project()).stateDir}/work/supervisor`), false);
});

Deno.test("60 subagent events in parallel processes lose no update", async () => {
  using repo = await Scratch.repo(supervisedFiles());
  const ids = Array.from({ length: 60 }, (_, index) => `a${index}`);
  const replies = await Promise.all(
    ids.map((agent_id, index) =>
      send(repo, index % 2 ? "SubagentStop" : "SubagentStart", { agent_id, agent_type: "x" })
    ),
  );
  assert.deepEqual(replies.filter(({ stderr }) => stderr), []);
  const [{ agents, spawned, completed }] = (await json(repo, "agents")).sessions;
  assert.deepEqual([agents.map(({ id }) => id).sort(), spawned, completed], [ids.sort(), 60, 30]);
});

Deno.test("agents says what a host does not report", async () => {
  using repo = await Scratch.repo(supervisedFiles());
  await repo.hook({ hook_event_name: "SubagentStart", agent_name: "coder" }, "--host", "kimi");
  const { stdout } = await repo.gatepost("agents");
  assert.match(stdout, /\(no id from the host\) +coder +SPAWNED +usage not reported\nkimi does not say which subagent/);
});

Deno.test("route prints the path taken, outside any project too", async () => {
  using folder = new Scratch();
  assert.equal(
    (await folder.gatepost("route", "fix", "the", "type", "error")).stdout,
    "intent: analyse (matched fix, error)\nkind: build-error (matched type error)\nRoute: build-fixer (agent)\n",
  );
});

Deno.test("lint exits 1 with file, line and fix, and with --base leaves older contributions alone", async () => {
  using repo = await Scratch.repo({ "skills/old/SKILL.md": "---\nname: older\n---\n" });
  const { code, stdout } = await repo.gatepost("lint");
  assert.equal(code, 1);
  assert.match(stdout, /^skills\/old\/SKILL\.md:2: template: .*\n {2}Fix: .*name: old$/m);
  assert.equal((await repo.gatepost("lint", "--base", "HEAD")).code, 0);
  assert.equal((await repo.gatepost("lint", "--base", "nowhere")).code, 3);
});
