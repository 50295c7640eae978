import assert from "node:assert/strict";
import { Scratch } from "../harness/scratch.ts";
import { supervisedFiles } from "../harness/supervised.ts";
import { Agent } from "./harness/agent.ts";
import { CLAUDE } from "./harness/claude.ts";
import { CODEX } from "./harness/codex.ts";
import { GEMINI } from "./harness/gemini.ts";

const DONE = { text: "All done, the tests pass." };

async function wired(host, repo) {
  const agent = await Agent.install(host, repo);
  const { code, stderr } = await repo.gatepost("init", "--host", host.name);
  assert.equal(code, 0, stderr);
  return agent;
}

const rounds = (heard) => heard.flatMap((text) => /\[ralph\] running: round (\d+)/.exec(text)?.[1] ?? []);
const sessionOf = async (repo) => JSON.parse((await repo.gatepost("agents", "--json")).stdout).sessions[0];

// Gemini CLI sends each hold back as a prompt, with the keyword in it.
for (const host of [CLAUDE, CODEX, GEMINI]) {
  Deno.test(`on ${host.name}, ralph holds while the tests fail and lets go once the check passes`, async () => {
    using repo = await Scratch.repo(supervisedFiles());
    const check = host.shell("gatepost check");
    const { heard } = await (await wired(host, repo)).run({
      prompt: "ralph: make the tests pass",
      steps: [DONE, check, DONE, host.shell("echo '// fixed' > src/app.ts"), check, DONE],
    });
    assert.match(heard[1], /tests \(missing\)/);
    assert.match(heard[3], /tests \(failed\)/);
    assert.deepEqual([rounds(heard), heard.length], [["2", "3"], 6]);
  });

  Deno.test(`on ${host.name}, a ralph that the agent starts stops at its limit`, async () => {
    using repo = await Scratch.repo(supervisedFiles("{ limits: { ralph: 4 } }"));
    const start = host.shell("gatepost mode start ralph");
    const { heard } = await (await wired(host, repo)).run({
      steps: [start, DONE, host.shell("gatepost check"), start],
    });
    assert.doesNotMatch(heard[1], /next session/);
    assert.deepEqual([rounds(heard), heard.length], [["2", "3", "4"], 7]);
  });
}

Deno.test("on claude, a subagent that repeats one call is interrupted", async () => {
  using repo = await Scratch.repo(supervisedFiles());
  const again = CLAUDE.shell("echo once >> calls.txt");
  const { subagents: { STUCK: heard } } = await (await wired(CLAUDE, repo)).run({
    steps: [CLAUDE.subagent("STUCK")],
    subagents: { STUCK: [again, again, again] },
  });
  assert.match(heard[3], /\[gatepost\] code=agent_deadlock/);
  assert.equal(repo.read("calls.txt"), "once\nonce\n");
  assert.deepEqual((await sessionOf(repo)).agents[0].interventions.map(({ type }) => type), ["deadlock"]);
});

/** Codex finds its tools for subagents only under their namespace. */
const CODEX_WITH_AGENTS = {
  ...CODEX,
  async reply(steps) {
    const plain = CODEX.reply(steps);
    return new Response((await plain.text()).replace(/"name":"\w+_agent"/, '$&,"namespace":"multi_agent_v1"'), plain);
  },
};

const SPAWN = {
  claude: [CLAUDE.subagent("COSTLY")],
  codex: [
    { tool: "spawn_agent", input: { message: "COSTLY" } },
    (heard) => ({
      tool: "wait_agent",

      input: { targets: [/"agent_id":"([\w-]+)"/.exec(heard)[1]], timeout_ms: 60_000 },
    }),
  ],
};
for (const host of [CLAUDE, CODEX_WITH_AGENTS]) {
  Deno.test(`on ${host.name}, a subagent is stopped once its transcript shows the cost limit passed`, async () => {
    const price = "{ input: 100, output: 100 }";
    using repo = await Scratch.repo(supervisedFiles(`{ prices: { claude: ${price}, gpt: ${price} } }`));
    const step = (name, tokens) => ({ ...host.shell(`sleep 1; touch ${name}`), tokens });
    const { subagents: { COSTLY: heard } } = await (await wired(host, repo)).run({
      steps: SPAWN[host.name],
      subagents: { COSTLY: [step("first", 6000), step("second", 6000), step("third", 1)] },
    });
    assert.match(heard[3], /\[gatepost\] code=agent_excessive_cost/);
    assert.deepEqual([repo.exists("first"), repo.exists("third")], [true, false]);
    assert.equal((await sessionOf(repo)).agents[0].usage.costUsd.toFixed(1), "1.2");
  });
}

for (const host of [CLAUDE, CODEX]) {
  Deno.test(`on ${host.name}, autopilot finds a signal given mid-turn, and none in its own guidance`, async () => {
    using repo = await Scratch.repo(supervisedFiles("{ limits: { autopilot: 3 } }"));
    const { heard } = await (await wired(host, repo)).run({
      prompt: "autopilot a shop",
      steps: [DONE, DONE, [{ text: "EXPANSION_COMPLETE" }, host.shell("sleep 1")]],
    });
    const phases = heard.flatMap((text) => /\[autopilot\] running: (\w+, round \d)/.exec(text)?.[1] ?? []);
    assert.deepEqual(phases, ["expansion, round 2", "expansion, round 3", "planning, round 3"]);
  });
}

Deno.test("on claude, an unfinished task holds the agent until it is completed", async () => {
  using repo = await Scratch.repo(supervisedFiles());
  const { heard } = await (await wired(CLAUDE, repo)).run({
    // Only older models are offered the task tools.
    args: ["--model", "claude-sonnet-4-5"],
    steps: [
      { tool: "TaskCreate", input: { subject: "Write the docs", description: "All of them" } },
      DONE,
      { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } },
    ],
  });
  assert.match(heard[2], /Next: Write the docs/);
  assert.equal(heard.length, 4);
});
