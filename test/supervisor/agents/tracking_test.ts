import assert from "node:assert/strict";
import { costOf } from "../../../lib/supervisor/agents/cost.ts";
import { MINUTE, Supervised } from "../../harness/supervised.ts";

const A1 = { agent_id: "a1", agent_type: "general-purpose" };
const A2 = { ...A1, agent_id: "a2" };

const shell = (command, description) => ({ tool_name: "Bash", tool_input: { command, description } });
const read = (file_path) => ({ tool_name: "Read", tool_input: { file_path } });
const thrice = (call) => [call, call, call];

const STREAKS = [
  ["the same command", thrice(shell("npm test")), "refuse"],
  ["the same command under new descriptions", ["a", "b", "c"].map((words) => shell("ls", words)), "refuse"],
  ["the same read", thrice(read("log.txt")), "refuse"],
  ["a command with another between", [shell("ls"), shell("ls"), shell("pwd"), shell("ls"), shell("ls")], "pass"],
  ["a wait and a look", thrice(shell("sleep 5 && cat log.txt")), "pass"],
  ["asking after a CI run", thrice(shell("gh pr checks 7")), "pass"],
  ["the host's polling tool", thrice({ tool_name: "TaskOutput", tool_input: { task_id: "b1" } }), "pass"],
  ["a job's output file", thrice(read("/tmp/x/tasks/b1.output")), "pass"],
  ["a log after a background job", thrice(shell("tail log.txt")), "pass", ["npm run dev", { backgroundTaskId: "b" }]],
  ["a log after a detached job", thrice(read("log.txt")), "pass", ["npm run dev > log.txt 2>&1 &", {}]],
  ["a log after a finished job", thrice(read("log.txt")), "refuse", ["make && npm test > log.txt 2>&1", {}]],
  ["a test run after a background job", thrice(shell("npm test")), "refuse", ["npm run dev &", {}]],
];
for (const [name, calls, want, [job, tool_response] = []] of STREAKS) {
  Deno.test(`onAgentCall() gives a ${want} for ${name}`, async () => {
    using it = await Supervised.open();
    if (job) await it.bash(job, { ...A1, tool_response }, "PostToolUse");
    const kinds = [];
    for (const call of calls) kinds.push((await it.send("PreToolUse", { ...call, ...A1 })).kind);
    assert.deepEqual(kinds, [...Array(calls.length - 1).fill("pass"), want]);
  });
}

Deno.test("onAgentCall() counts each subagent apart, and never the main agent", async () => {
  using it = await Supervised.open();
  for (const who of [A1, A2, {}, {}, A1, A2, {}]) assert.equal((await it.bash("ls", who)).kind, "pass");
});

Deno.test("onAgentCall() lets an interrupted agent change course, and stops one that will not", async () => {
  using it = await Supervised.open("{ limits: { repeats: 2 } }");
  await it.bash("ls", A1);
  assert.match((await it.bash("ls", A1)).text, /interrupted[^]*code=agent_deadlock$/);
  assert.equal((await it.bash("pwd", A1)).kind, "pass");
  for (let count = 0; count < 3; count++) await it.bash("pwd", A1);
  assert.match((await it.bash("ls", A1)).text, /stopped this subagent/);
  await it.send("SubagentStop", A1);
  assert.deepEqual((await it.session()).agents.map(({ state, outcome }) => [state, outcome]), [["SHUTDOWN", "failed"]]);
});

Deno.test("the events of one subagent walk it through its states", async () => {
  using it = await Supervised.open();
  const steps = [
    ["SubagentStart", 0, "SPAWNED"],
    ["PreToolUse", 0, "RUNNING"],
    ["PermissionRequest", 0, "WAITING"],
    ["PostToolUse", 9 * MINUTE, "RUNNING"],
    ["SubagentStop", 0, "IDLE"],
    ["SubagentStart", 0, "RUNNING"],
    ["SessionEnd", 0, "SHUTDOWN"],
  ];
  for (const [event, wait, state] of steps) {
    it.now += wait;
    assert.equal((await it.bash("ls", A1, event)).kind, "pass");
    assert.deepEqual((await it.session()).agents.map((agent) => agent.state), [state], event);
  }
  assert.match((await it.bash("pwd", A1)).text, /code=agent_orphan$/);
  assert.equal((await it.bash("pwd", { ...A1, session_id: "s2" })).kind, "pass");
});

Deno.test("onAgentStop() takes the stop that compaction sends for no agent", async () => {
  using it = await Supervised.open();
  await it.send("SubagentStop", { agent_id: "c1", agent_type: "" });
  assert.deepEqual((await it.session()).agents, []);
});

Deno.test("onAgentResult() warns when two running subagents write one file", async () => {
  using it = await Supervised.open();
  const write = (who, name) =>
    it.send("PostToolUse", { tool_name: "Write", tool_input: { file_path: name }, tool_response: {}, ...who });
  await write(A1, "src/a.ts");
  assert.equal((await write(A2, "src/b.ts")).text, "");
  assert.match((await write(A2, "src/a.ts")).text, /also writes src\/a\.ts/);
});

const PRICES = "{ prices: { opus: { input: 1, output: 1 }, opus-5: { input: 10, output: 50, cache_read: 1 } } }";
const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const reply = (id, usage) => ({ type: "assistant", message: { id, model: "claude-opus-5-6", usage } });

for (const [config, want] of [[PRICES, "refuse"], ["true", "pass"]]) {
  Deno.test(`onAgentCall() gives a ${want} past a dollar with supervisor: ${config}`, async () => {
    using it = await Supervised.open(config);
    const who = { ...A1, transcript_path: it.repo.path("../s1.jsonl") };
    const file = "../s1/subagents/agent-a1.jsonl";
    const first = { input_tokens: 40_000, cache_read_input_tokens: 100_000 };
    const dollar = lines(reply("m1", first), reply("m1", { ...first, output_tokens: 10_000 }));
    const more = lines(reply("m2", { cache_creation_input_tokens: 1000 }));
    it.repo.write({ [file]: dollar + more.slice(0, 30) });
    assert.equal((await it.bash("ls", who)).kind, "pass");
    // What was read once is not read again.
    it.repo.write({ [file]: "x".repeat(dollar.length) + more });
    const { kind, text } = await it.bash("pwd", who);
    assert.equal(kind, want);
    assert.equal(costOf((await it.session()).agents[0].meter).tokens, 151_000);
    if (want === "pass") return;
    assert.match(text, /\$1\.01 > \$1\.00[^]*code=agent_excessive_cost$/);
    assert.match(it.repo.read(it.state("last-tool-error.json")), /excessive_cost/);
    assert.equal((await it.bash("date", who)).kind, "refuse");
  });
}

Deno.test("a Codex subagent pays neither for its parent's history nor twice for a repeated count", async () => {
  using it = await Supervised.open();
  it.host = "codex";
  const count = (total_tokens, last_token_usage) => ({
    type: "event_msg",
    payload: { type: "token_count", info: { total_token_usage: { total_tokens }, last_token_usage } },
  });
  const who = { ...A1, model: "gpt-5.5", transcript_path: it.repo.path("../rollout-1-a1.jsonl") };
  const inherited = lines(count(9000, { input_tokens: 9000 }));
  it.repo.write({ [who.transcript_path]: inherited });
  await it.send("SubagentStart", who);
  const own = count(9110, { input_tokens: 100, cached_input_tokens: 60, output_tokens: 10 });
  it.repo.write({ [who.transcript_path]: inherited + lines(own, { output: "x".repeat(5 * 2 ** 20) }, own) });
  await it.bash("ls", who);
  const tokens = { input: 40, output: 10, cache_read: 60, cache_write: 0 };
  assert.deepEqual((await it.session()).agents[0].meter.models, [{ model: "gpt-5.5", tokens }]);
});
