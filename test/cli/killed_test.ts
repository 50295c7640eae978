import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ask, write } from "../harness/gate.ts";
import { activeProposal, PROJECT_YAML } from "../harness/proposals.ts";
import { CHECKOUT, Scratch } from "../harness/scratch.ts";
import { plannedTask } from "../harness/stages.ts";

/** How many of each command's changes to the disk are tried as the point of death. */
const POINTS = Number(Deno.env.get("GATEPOST_KILL_POINTS") ?? 3);
const SETTINGS = [".claude/settings.local.json", ".codex/config.toml", "../home/.kimi-code/config.toml"];
const INIT = "init --host claude,codex,kimi --git-hooks";
const LOGOS = {
  "gatepost.yaml": "workflow: proposals\n",
  "logos/logos.config.json": "{}",
  [PROJECT_YAML]: "modules: [{ id: core, lifecycle: launched }]\n",
};

function run(repo, command, killAt = 0) {
  const launcher = [Deno.execPath(), "run", "-A", "--no-check", `${CHECKOUT}/test/harness/killable.ts`];
  const env = { KILL_AT: String(killAt), BUILT: Deno.env.get("GATEPOST_UNDER_TEST") ?? "" };
  return repo.run([...launcher, ...command.split(" ")], { input: "y\n", env });
}

/** All that a commit could take, and the settings, without what differs from one run to the next. */
async function filesOf(repo) {
  const listed = (await repo.git("ls-files", "--cached", "--others", "--exclude-standard")).split("\n");
  const steady = (text) => text.replace(/\d{4}-\d\d-\d\d(?:T[\d:.+]+)?|\d{8}-\d{4}|tests-\w{12}|\b[0-9a-f]{16}\b/g, "");
  return Object.fromEntries(
    [...listed.map((name) => `./${name}`), ...SETTINGS, ".git/hooks/pre-commit"].filter((name) => repo.exists(name))
      // A command that is run again adds its row again.
      .map((name) => [steady(name), [...new Set(steady(repo.read(name)).split("\n"))].join("\n")]),
  );
}

const COMMANDS = [
  ["task start demo", () => {}],
  ["stage submit 01-02", (repo) => plannedTask(repo, "demo", "")],
  ["stage start 03", (repo) => plannedTask(repo)],
  ["approve 06-07", (repo) => plannedTask(repo, "demo", "01-05")],
  ["approve waiver --reason typo", () => {}],
  ["check tests", (repo) => plannedTask(repo)],
  ["change new x", (repo) => repo.write(LOGOS)],
  ["change archive x", (repo) => repo.write({ ...LOGOS, ...activeProposal({ "proposal.md": "mine" }) })],
  [INIT, (repo) => repo.write({ [SETTINGS[2]]: 'api_key = "mine"\n' })],
  ["uninstall", (repo) => run(repo, INIT)],
];
for (const [command, prepare] of COMMANDS) {
  const name = `${command}, killed at any point, leaves each file old or new, and ends the same when run again`;
  Deno.test({ name, ignore: Deno.build.os === "windows" }, async () => {
    using repo = await Scratch.repo({ "gatepost.yaml": "checks:\n  tests: echo 3 passed\n" });
    using spare = new Scratch();
    await prepare(repo);
    await repo.run(["cp", "-Rp", `${repo.base}/.`, spare.root]);
    const verdict = async () => (await ask(repo, write(repo.path("src/app.ts"))))?.code;
    const before = await filesOf(repo);
    const whole = await run(repo, command);
    assert.equal(whole.code, 0, whole.stderr);
    const [after, verdictAfter] = [await filesOf(repo), await verdict()];

    const points = Array.from({ length: Number(/changes=(\d+)/.exec(whole.stderr)[1]) }, (_, index) => index + 1);
    const count = Math.min(POINTS, points.length);
    const [chosen] = await fc.sample(fc.subarray(points, { minLength: count, maxLength: count }), {
      seed: 9,
      numRuns: 1,
    });
    for (const point of chosen) {
      await spare.run(["sh", "-c", 'rm -rf "$0" && cp -Rp . "$0"', repo.base]);
      assert.equal((await run(repo, command, point)).code, 137, `at ${point}`);
      for (const [path, text] of Object.entries(await filesOf(repo))) {
        assert.ok(text === before[path] || text === after[path], `at ${point}, ${path} holds:\n${text}`);
      }
      await run(repo, command);
      assert.deepEqual([point, await filesOf(repo), await verdict()], [point, after, verdictAfter]);
    }
  });
}
