import assert from "node:assert/strict";
import { copyCheckout } from "../harness/checkout.ts";
import { CHECKOUT, GATEPOST, Scratch } from "../harness/scratch.ts";

// Only a run on the executable shows that this machine can compile, and has filled the cache for it.
const ignore = GATEPOST.length > 1 || Deno.build.os === "windows";

Deno.test(
  "setup installs a guard that needs no runtime, clone or cache, also over a running one",
  { ignore },
  async () => {
    using repo = await Scratch.repo();
    const task = copyCheckout(repo);
    Deno.symlinkSync(`${CHECKOUT}/.cache`, repo.path("../clone/.cache"));
    const installed = `${repo.home}/.local/bin/gatepost`;
    const setup = () => task("setup", "project", "--workflow", "proposals", "--host", "claude");

    const first = await setup();
    assert.equal(first.code, 0, first.stderr);
    assert.match(first.stderr, /\.local\/bin is not on PATH/);
    assert.ok(repo.read(".claude/settings.local.json").includes(installed));

    const waiting = repo.spawn([installed, "hook"]);
    repo.env.PATH += `:${repo.home}/.local/bin`;
    const second = await setup();
    await waiting.stdin.close();
    assert.deepEqual([second.code, (await waiting.output()).code], [0, 0], second.stderr);
    assert.doesNotMatch(second.stderr, /not on PATH/);

    Deno.removeSync(repo.path("../clone"), { recursive: true });
    const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "echo x > src/app.ts" } });
    const env = { PATH: "", DENO_DIR: repo.path("../empty") };
    const { code, stderr } = await repo.run([installed, "hook", "--opt-in"], { input, env });
    assert.equal(code, 2, stderr);
  },
);

for (
  const [args, message] of [[["--dry-run"], /usage: deno task setup DIR/], [["nowhere"], /nowhere is not a folder/]]
) {
  Deno.test(`setup ${args.join(" ")} stops before it builds`, async () => {
    using scratch = new Scratch();
    const { code, stderr } = await copyCheckout(scratch)("setup", ...args);
    assert.match(stderr, message);
    assert.deepEqual([code, scratch.exists("../clone/dist")], [1, false]);
  });
}
