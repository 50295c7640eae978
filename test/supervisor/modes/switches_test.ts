import assert from "node:assert/strict";
import { startMode } from "../../../lib/supervisor/modes/switches.ts";
import { MINUTE, Supervised } from "../../harness/supervised.ts";

const OTHER = { session_id: "s2" };

const PROMPTS = [
  ["a background result", { prompt: "<task-notification>\n<x>done</x> ralph" }],
  ["a subagent's task", { prompt: "ralph", agent_id: "a1" }],
  ["a session id that is a path", { prompt: "ralph", session_id: "../../x" }],
];
for (const [name, fields] of PROMPTS) {
  Deno.test(`onPrompt() starts nothing for ${name}`, async () => {
    using it = await Supervised.open();
    await it.send("UserPromptSubmit", fields);
    assert.deepEqual(await it.modes(), []);
  });
}

Deno.test("onPrompt() takes our own hold for no request, and a person's keyword for a new start", async () => {
  using it = await Supervised.open();
  await it.prompt("ralph ulw fix it, then stop with `cancelomc`");
  await it.prompt((await it.stop()).text);
  assert.match((await it.stop()).text, /round 3 of 10/);
  await it.prompt("ralph do something else");
  assert.match((await it.stop()).text, /round 2 of 10[^]*something else/);
});

Deno.test("onPrompt() cancels this session's modes alone", async () => {
  using it = await Supervised.open();
  await it.prompt("ralph");
  await it.prompt("ultrawork", OTHER);
  assert.equal((await it.prompt("cancelomc")).text, "[ralph] done: cancelled");
  assert.deepEqual([(await it.stop()).kind, (await it.stop(OTHER)).kind], ["pass", "hold"]);
});

Deno.test("onSkill() starts ralph once, and does not set it back", async () => {
  using it = await Supervised.open();
  const skill = () => it.send("PreToolUse", { tool_name: "Skill", tool_input: { skill: "x:ralph", args: "mend" } });
  await skill();
  await it.stop();
  await skill();
  assert.match((await it.stop()).text, /round 3 of 10[^]*Task: mend/);
});

Deno.test("startMode() excludes across sessions until the other mode is an hour unheard", async () => {
  using it = await Supervised.open();
  await it.prompt("autopilot", OTHER);
  it.now += 60 * MINUTE;
  assert.match((await it.prompt("agent pipeline")).text, /while autopilot is active.*stop autopilot --session s2/);
  it.now += 1;
  assert.match((await it.prompt("agent pipeline")).text, /Warning: autopilot had gone stale/);
  assert.deepEqual(await it.modes(), ["pipeline"]);
});

Deno.test("startMode() refuses ralph beside ultraqa, in that session only", async () => {
  using it = await Supervised.open();
  await it.prompt("ultraqa");
  assert.match((await it.prompt("ralph")).text, /^\[ralph\] failed: .* \| try: /);
  assert.match((await it.prompt("ralph", OTHER)).text, /^\[ralph\] running: /);
});

for (const [minutes, kind] of [[120, "hold"], [121, "pass"]]) {
  Deno.test(`attend() gives a ${kind} after ${minutes} quiet minutes, counted from the last call`, async () => {
    using it = await Supervised.open();
    await it.prompt("ultrawork");
    it.now += 100 * MINUTE;
    await it.bash("ls");
    it.now += minutes * MINUTE;
    assert.equal((await it.stop()).kind, kind);
  });
}

for (const [minutes, want] of [[60, /running[^]*Task: tidy/], [61, /gone stale/]]) {
  Deno.test(`attend() finds a person's mode after ${minutes} minutes`, async () => {
    using it = await Supervised.open();
    await startMode(it.project, { mode: "ralph", session: undefined, task: "tidy", restart: false }, it.now);
    it.now += minutes * MINUTE;
    assert.match((await it.bash("ls", OTHER)).text, want);
    assert.equal((await it.stop()).kind, "pass");
  });
}
