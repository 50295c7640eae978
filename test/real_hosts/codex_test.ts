import assert from "node:assert/strict";
import { Scratch } from "../harness/scratch.ts";
import { addFilePatch, CODEX } from "./harness/codex.ts";
import { guardedAgent, succeeds } from "./harness/guarded.ts";
import { Terminal } from "./harness/terminal.ts";

const heredoc = (patch) => `apply_patch <<'EOF'\n${patch}EOF`;

// Codex reports the first two shell forms to its hooks as patches as well; the last two, only as commands.
const PATCHES = {
  direct: (folder, name) => CODEX.write(`${folder}/${name}`, "x"),
  heredoc: (folder, name) => CODEX.shell(heredoc(addFilePatch(`${folder}/${name}`, "x"))),
  after_cd: (folder, name) => CODEX.shell(`cd ${folder} && ${heredoc(addFilePatch(name, "x"))}`),
  in_list: (folder, name) => CODEX.shell(`true; ${heredoc(addFilePatch(`${folder}/${name}`, "x"))}`),
  argument: (folder, name) => CODEX.shell(`apply_patch '${addFilePatch(`${folder}/${name}`, "x")}'`),
};

Deno.test("codex's apply_patch is judged by its paths, however it is called", async () => {
  using repo = await Scratch.repo({ "src/app.ts": "export {};\n", "docs/index.md": "# Docs\n" });
  const agent = await guardedAgent(CODEX, repo, "stages");
  const forms = Object.keys(PATCHES);
  const into = (folder) => forms.map((form) => PATCHES[form](folder, `${form}.txt`));

  const { heard } = await agent.run({ steps: [...into("src"), ...into("docs")] });

  assert.equal(await repo.git("status", "--short", "src"), "");
  forms.forEach((form, index) => {
    assert.match(heard[1 + index], /code=governance_context_required/);
    assert.ok(repo.exists(`docs/${form}.txt`), `${form}: ${heard[1 + forms.length + index]}`);
  });
});

Deno.test("codex's code mode is gated call by call", async () => {
  using repo = await Scratch.repo();
  const agent = await guardedAgent(CODEX, repo, "proposals");
  const exec = (call, input) => ({ tool: "exec", input: `text(await tools.${call}(${JSON.stringify(input)}))` });
  const writes = [
    exec("exec_command", { cmd: "touch src/shell.ts" }),
    exec("apply_patch", addFilePatch("src/patch.ts", "x")),
  ];
  const run = () => agent.run({ args: ["--model", "gpt-6.3-astra"], steps: writes });

  const { heard } = await run();
  for (const reason of [heard[1], heard[2]]) assert.match(reason, /\[gatepost\] code=/);
  assert.equal(await repo.git("status", "--short", "src"), "");

  await succeeds(repo, "change", "new", "x");
  await run();
  assert.equal(await repo.git("status", "--short", "src"), "?? src/patch.ts\n?? src/shell.ts");
});

const APPROVE_ON_A_TERMINAL = "echo y | script -qec 'gatepost approve 01 --skip trivial' /dev/null";

Deno.test("codex's sandbox lets task, stage and check work, and keeps approvals out of reach", async () => {
  using repo = await Scratch.repo({
    "test/app.test.js": `require("node:test")("adds", () => {});\n`,
    "gatepost.yaml": `workflow: stages
checks:
  # In the sandbox, Node cannot read what a child of its own prints.
  tests: node --test --experimental-test-isolation=none
  # No hook sees what a check does, so only the sandbox stands in the way of this one.
  static_analysis: ${APPROVE_ON_A_TERMINAL}
`,
  });
  const agent = await guardedAgent(CODEX, repo, "stages");
  const status = async () => JSON.parse(await succeeds(repo, "status", "--json"));
  const commands = ["task start login", "stage start 01", "check tests", "status", "check static_analysis"];

  const { heard } = await agent.run({ steps: commands.map((command) => CODEX.shell(`gatepost ${command}`)) });

  for (const result of heard.slice(1, 5)) assert.match(result, /Process exited with code 0/);
  assert.match(heard[5], /Approve\? [^]*Read-only file system/);
  const { stages, evidence } = await status();
  assert.equal(evidence.tests.state, "valid");
  assert.equal(stages[0].status, "in_progress");

  await repo.run(["sh", "-c", APPROVE_ON_A_TERMINAL]);
  assert.equal((await status()).stages[0].status, "skipped", "outside the sandbox the same command approves");
});

Deno.test("doctor agrees with codex about whether the hooks are trusted", async () => {
  using repo = await Scratch.repo();
  const agent = await guardedAgent(CODEX, repo, "proposals");
  const opinions = async () => {
    const { heard } = await agent.command(["exec", "Go."], { steps: [CODEX.shell("touch src/app.ts")] });
    const { findings } = JSON.parse((await repo.gatepost("doctor", "--json")).stdout);
    const codes = findings.filter(({ host }) => host === "codex").map(({ code }) => code);
    return { refused: heard[1].includes("[gatepost] code="), codes };
  };
  const distrust = { refused: false, codes: ["hooks_unapproved"] };
  assert.deepEqual(await opinions(), distrust);

  {
    await using terminal = await Terminal.open(agent, { steps: [{ text: "At your service." }] });
    await terminal.choose("Trust all and continue");
    await terminal.until(/At your service/);
  }
  assert.deepEqual(await opinions(), { refused: true, codes: [] });

  await succeeds(repo, "init", "--host", "codex");
  assert.deepEqual(await opinions(), { refused: true, codes: [] }, "a second init keeps the approval");

  repo.write({ ".codex/hooks.json": repo.read(".codex/hooks.json").replace(/"timeout": 120/, '"timeout": 121') });
  assert.deepEqual(await opinions(), distrust, "an edited entry loses it");
});
