import assert from "node:assert/strict";
import { Supervised, supervisedFiles } from "../harness/supervised.ts";

const TODOS = {
  "../home/.claude/tasks/s1/1.json": '{"id":"1","subject":"first","status":"pending"}',
  "../home/.claude/tasks/s1/2.json": '{"id":"2","subject":"second","status":"in_progress"}',
};

/** Who held each Stop, until the first one that nobody did. */
async function holders(it, fields) {
  const names = [];
  for (let reply; (reply = await it.stop(fields)).kind === "hold";) names.push(reply.text.split("hold=")[1]);
  return names;
}

Deno.test("Stop has one handler at a time, in order, each to its default limit", async () => {
  using it = await Supervised.open("true", TODOS);
  await it.prompt("ralph autopilot");
  assert.deepEqual(await holders(it), Array(9).fill("ralph"));
  assert.deepEqual(await holders(it), Array(9).fill("autopilot"));
  await it.prompt("ultrawork");
  assert.deepEqual(await holders(it), Array(50).fill("ultrawork"));
  assert.deepEqual(await holders(it), Array(5).fill("todos"));
  assert.deepEqual(await holders(it), []);
});

const STOPS = [
  [{ user_requested: true }, "pass"],
  [{ stop_reason: "abort" }, "pass"],
  [{ stopReason: "got_USER_CANCEL" }, "pass"],
  [{ end_turn_reason: "max_tokens" }, "pass"],
  [{ stop_reason: "context_window_exceeded" }, "pass"],
  [{ background_tasks: [{ status: "running" }] }, "pass"],
  [{ stop_reason: "cancellation_tested" }, "hold"],
  [{ stop_hook_active: true, background_tasks: [] }, "hold"],
];
for (const prompt of ["ralph", "autopilot", "ultrawork", "only todos"]) {
  Deno.test(`Stop under ${prompt} holds only an agent that chose to stop`, async () => {
    using it = await Supervised.open("true", TODOS);
    await it.prompt(prompt);
    for (const [fields, kind] of STOPS) assert.equal((await it.stop(fields)).kind, kind, JSON.stringify(fields));
  });
}

Deno.test("Stop does not hold a subagent that its host cannot tell from the main agent", async () => {
  using it = await Supervised.open();
  it.host = "kimi";
  await it.prompt("ultrawork");
  await it.send("SubagentStart", { agent_name: "coder" });
  assert.equal((await it.stop()).kind, "pass");
  await it.send("SubagentStop", { agent_name: "coder" });
  assert.equal((await it.stop()).kind, "hold");
});

Deno.test("ralph without a check says so, asks for one round of verification and ends", async () => {
  using it = await Supervised.open("true", { "gatepost.yaml": "workflow: checks\nsupervisor: true\n" });
  assert.match((await it.prompt("ralph")).text, /no check is configured.*checks\.tests/);
  assert.match((await it.stop()).text, /Verify the work yourself/);
  assert.match((await it.stop()).text, /^\[ralph\] failed: no check is configured/);
  assert.deepEqual(await it.modes(), []);
});

Deno.test("ralph lets go when Git cannot tell the content, and no lower handler takes over", async () => {
  using it = await Supervised.open("true", TODOS);
  await it.prompt("ralph");
  it.repo.write({ ".git/index": "garbage" });
  const { kind, text } = await it.stop();
  assert.deepEqual([kind, /cannot be read/.test(text)], ["pass", true]);
});

Deno.test("ralph speaks the project's language", async () => {
  const config = `${supervisedFiles()["gatepost.yaml"]}language: zh\n`;
  using it = await Supervised.open("true", { "gatepost.yaml": config });
  await it.prompt("用 ralph 修复");
  assert.match((await it.stop()).text, /^\[ralph\] 正在执行：第 2\/10 轮/);
});

Deno.test("autopilot advances on the model's own signals, and not on our guidance", async () => {
  using it = await Supervised.open();
  const transcript_path = it.repo.path("../t.jsonl");
  const add = (role, text, at = it.now) => {
    const row = { timestamp: new Date(at).toISOString(), message: { role, content: [{ type: "text", text }] } };
    Deno.writeTextFileSync(transcript_path, `${JSON.stringify(row)}\n`, { append: true });
  };
  add("assistant", "EXPANSION_COMPLETE", it.now - 1000);
  await it.prompt("autopilot a shop");
  add("user", `"assistant" ${(await it.stop({ transcript_path })).text}`);
  assert.match((await it.stop({ transcript_path })).text, /expansion, round 3/);
  add("assistant", "EXPANSION_COMPLETE, then PLANNING_COMPLETE");
  assert.match((await it.stop({ transcript_path })).text, /execution, round 3/);
  const last_assistant_message = "EXECUTION_COMPLETE QA_COMPLETE VALIDATION_COMPLETE";
  assert.match((await it.stop({ transcript_path, last_assistant_message })).text, /^\[autopilot\] done/);
});

Deno.test("todoStop() names the todo in progress, and counts again once none is left", async () => {
  using it = await Supervised.open("{ limits: { todos: 1 } }", TODOS);
  assert.match((await it.stop()).text, /todos: 2\. Next: second/);
  assert.equal((await it.stop()).kind, "pass");
  Deno.removeSync(it.repo.path("../home/.claude/tasks"), { recursive: true });
  await it.stop();
  const todos = [{ content: "gone", status: "cancelled" }, { content: "last", status: "blocked" }];
  it.repo.write({ ".claude/todos.json": JSON.stringify({ todos }) });
  assert.match((await it.stop()).text, /todos: 1\. Next: last/);
});

Deno.test("a hold mentions a fresh failure, and from the fifth advises another approach", async () => {
  using it = await Supervised.open();
  const fail = () => it.bash("pytest -k x", { error: "Exit code 1" }, "PostToolUseFailure");
  await it.prompt("ultrawork");
  for (let count = 0; count < 4; count++) await fail();
  assert.match((await it.stop()).text, /Last error: Bash pytest sha256:\w+: failed\n\[gatepost\]/);
  await fail();
  assert.match((await it.stop()).text, /another approach/);
  it.now += 60_000;
  assert.doesNotMatch((await it.stop()).text, /Last error/);
});
