import assert from "node:assert/strict";
import { Scratch } from "../harness/scratch.ts";
import { boardOf } from "../harness/stages.ts";

const OLD = ".flowguard/features/demo/artifacts/01-requirements.md";
const NEW = "docs/features/demo/01-requirements.md";
const STATE = ".flowguard/features/demo/state.json";
const LEGACY = {
  ".flowguard/project.json": JSON.stringify({ stages: { architecture: { status: "in_progress" } } }),
  ".flowguard/project/02-architecture.md": "# 架构",
  [STATE]: `\ufeff${JSON.stringify({ stages: { requirements: { status: "overridden" } } })}`,
  [OLD]: "# 需求\r\n\r\n## 2. 范围\r\n",
  ".flowguard/features/demo/artifacts/03-solution.md": "# 方案\n",
};

Deno.test("migrate copies documents only with --apply, and asks for old approvals again", async () => {
  using repo = new Scratch(LEGACY);
  if (Deno.build.os !== "windows") Deno.chmodSync(repo.path(OLD), 0o640);
  assert.match((await repo.gatepost("migrate")).stdout, /gatepost migrate --apply\n$/);
  assert.ok(!repo.exists("docs"));
  assert.equal((await repo.gatepost("migrate", "--apply")).code, 0);
  assert.equal(await boardOf(repo, 3), "pending_acceptance in_progress pending");
  assert.match(repo.read(NEW), /^# 需求\r\n\r\n### 1.3 .*\| 迁移来源 \| .flowguard.*\|\r\n\r\n## 2. 范围\r\n$/s);
  assert.equal(repo.read(OLD), LEGACY[OLD]);
  assert.equal(Deno.statSync(repo.path(NEW)).mode, Deno.statSync(repo.path(OLD)).mode);
});

for (const [what, path] of [["a destination exists", NEW], ["the old state is broken", STATE]]) {
  Deno.test(`migrate writes nothing when ${what}`, async () => {
    using repo = new Scratch({ ...LEGACY, [path]: "mine" });
    const { code, stderr } = await repo.gatepost("migrate", "--apply");
    assert.deepEqual([code, stderr.includes(path), repo.exists("docs/project"), repo.read(path)], [
      3,
      true,
      false,
      "mine",
    ]);
  });
}
