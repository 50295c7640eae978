import assert from "node:assert/strict";
import { findRefusal } from "../../lib/approvals/grants.ts";
import { loadEvidence } from "../../lib/checks/record.ts";
import { WIRING_RECORD } from "../../lib/hosts/wiring_record.ts";
import { ownerOf } from "../../lib/plans/flowguard/evidence.ts";
import { listTasks } from "../../lib/plans/flowguard/tasks.ts";
import { readLog } from "../../lib/project/log.ts";
import { readStore } from "../../lib/project/store.ts";
import { Scratch } from "../harness/scratch.ts";
import { boardOf, plannedTask } from "../harness/stages.ts";
import { onTerminal } from "../harness/terminal.ts";

const HOSTS = ["claude", "codex", "gemini", "kimi"];
const TEN = Array.from({ length: 10 }, (_, index) => `t${index}`);

Deno.test({ name: "60 writers of six kinds at once lose no update", ignore: Deno.build.os === "windows" }, async () => {
  using repo = await Scratch.repo({ "gatepost.yaml": "checks:\n  static_analysis: 'true'\n" });
  repo.write({ ".gitignore": ".claude\n.codex\n.gemini\n" });
  for (const id of TEN) await plannedTask(repo, id, "");

  // `check` and `stage` write the same document, which is no part of what the check is bound to.
  const runs = await Promise.all(TEN.map((id, index) =>
    Promise.all([
      repo.bash(`git push origin ${id}`),
      repo.gatepost("task", "start", `new-${id}`),
      repo.gatepost("stage", "start", "08", "--task", id),
      repo.gatepost("check", "--task", id),
      onTerminal(repo, ["approve", "01", "--task", id]),
      repo.gatepost("init", "--host", HOSTS[index % HOSTS.length]),
    ])
  ));
  assert.deepEqual(runs.map((six) => six.map(({ code }) => code)), TEN.map(() => [2, 0, 0, 0, 0, 0]));

  const project = await repo.project();
  const tasks = await listTasks(project);
  assert.equal(tasks.filter(({ createdAt }) => createdAt).length, 20);
  for (const task of tasks.filter(({ id }) => TEN.includes(id))) {
    assert.match(await boardOf(repo, 8, task.id), /^accepted .* in_progress$/);
    assert.match(repo.read(`docs/features/${task.id}/08-review.md`), /\| static_analysis \|.*\| pass \|/);
    assert.equal((await loadEvidence(project, task && ownerOf(project, task))).kinds.static_analysis.state, "valid");
  }
  // A refusal that cannot get the lock in time makes no offer; each offer that was made must hold.
  for (const [id] of runs.flatMap(([{ stderr }]) => [...stderr.matchAll(/\br-[0-9a-f]{8}/g)])) {
    assert.ok(await findRefusal(project, id), id);
  }
  const logged = (type) => readLog(project).filter((entry) => entry.type === type).length;
  assert.deepEqual(["refusal", "check", "approval"].map(logged), [10, 10, 10]);
  assert.deepEqual(Object.keys((await readStore(project, WIRING_RECORD)).hosts).sort(), HOSTS);
  assert.equal(repo.read(".git/info/exclude").match(/^\/\.(?:claude|codex|gemini)\//gm).length, 4);
});
