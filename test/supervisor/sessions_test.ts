import assert from "node:assert/strict";
import { filesUnder, MINUTE, Supervised } from "../harness/supervised.ts";

const REPLAY = "supervisor/replays/agent-replay-s1.jsonl";
const DAY = 24 * 60 * MINUTE;
const EVENTS = `SessionStart UserPromptSubmit PreToolUse PostToolUseFailure PermissionRequest SubagentStart
  SubagentStop PreCompact Setup Stop SessionEnd`.split(/\s+/);

async function sendEach(it, fields) {
  for (const event of EVENTS) await it.bash("./run --key hunter2", { error: "hunter2", ...fields }, event);
}

Deno.test("no event with a session id that is a path touches a file", async () => {
  using it = await Supervised.open();
  const before = filesUnder(it.repo.base);
  for (const session_id of ["../../x", "a/b", ".x", "x".repeat(257)]) {
    await sendEach(it, { session_id, prompt: "ralph" });
  }
  assert.deepEqual(filesUnder(it.repo.base), before);
  await sendEach(it, { session_id: "x".repeat(256), prompt: "ralph" });
  assert.ok((await it.session("x".repeat(256))).ended);
});

Deno.test("the state is private, and holds no command, output or finished loop's prompt", async () => {
  using it = await Supervised.open();
  await sendEach(it, { prompt: "ralph hunter2" });
  await sendEach(it, { prompt: "hunter2", last_assistant_message: "hunter2", agent_id: "a1", agent_type: "x" });
  const files = filesUnder(it.project.stateDir);
  assert.match(files[it.state(REPLAY)], /"t":0,"event":"agent_start","agent":"a1"/);
  for (const [path, text] of Object.entries(files)) {
    assert.doesNotMatch(text, /hunter2/, path);
    if (Deno.build.os !== "windows") assert.equal(Deno.statSync(path).mode & 0o777, 0o600, path);
  }
});

Deno.test("a replay takes no more past 5 MiB", async () => {
  using it = await Supervised.open();
  await it.bash("ls");
  Deno.truncateSync(it.state(REPLAY), 5 * 2 ** 20);
  await it.bash("ls");
  assert.equal(Deno.statSync(it.state(REPLAY)).size, 5 * 2 ** 20);
});

for (const [event, fields] of [["Setup", { trigger: "maintenance" }], ["SessionEnd"], ["SessionStart"]]) {
  Deno.test(`${event} deletes replays after seven days`, async () => {
    using it = await Supervised.open();
    await it.bash("ls");
    const kept = [];
    for (const days of [6.9, 7.1]) {
      it.now = Date.now() + days * DAY;
      await it.send(event, { session_id: `day${Math.floor(days)}`, ...fields });
      kept.push(it.repo.exists(it.state(REPLAY)));
    }
    assert.deepEqual(kept, [true, false]);
  });
}

for (const file of ["supervisor/modes.json", "supervisor/sessions/s1.json"]) {
  for (const [damage, length] of [["empty", 0], ["truncated", 40]]) {
    Deno.test(`an ${damage} ${file} is set aside and recorded`, async () => {
      using it = await Supervised.open();
      await it.prompt("ultrawork");
      Deno.truncateSync(it.state(file), length);
      assert.equal((await it.stop()).kind, file.endsWith("modes.json") ? "pass" : "hold");
      assert.equal(JSON.parse(it.repo.read(it.state("last-tool-error.json"))).tool_input_preview, `work/${file}`);
      await it.prompt("ultrawork");
      assert.equal((await it.stop()).kind, "hold");
    });
  }
}

Deno.test("compaction leaves a checkpoint, and the session that follows is reminded", async () => {
  using it = await Supervised.open("true", { ".omc/todos.json": '[{"content":"docs","status":"pending"}]' });
  await it.prompt("ralph mend the parser");
  assert.match((await it.send("PreCompact", { trigger: "auto" })).text, /ralph, ultrawork\. Unfinished todos: 1/);
  const [checkpoint] = Object.values(filesUnder(it.state("supervisor/checkpoints"))).map((text) => JSON.parse(text));
  assert.deepEqual(checkpoint.todo_summary, { pending: 1, in_progress: 0, completed: 0 });
  assert.match((await it.send("SessionStart", { source: "compact" })).text, /round 1 of 10\n.*mend the parser\n.*docs/);
});

Deno.test("the end of a session clears its modes alone, and is recorded once", async () => {
  using it = await Supervised.open();
  await it.prompt("autopilot");
  await it.prompt("ultraqa", { session_id: "s2" });
  for (const reason of ["exit", "again"]) await it.send("SessionEnd", { reason });
  const { ended, modesUsed } = await it.session();
  assert.deepEqual([ended.reason, modesUsed, await it.modes()], ["exit", ["autopilot"], ["ultraqa"]]);
});
