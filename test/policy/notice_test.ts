import assert from "node:assert/strict";
import { changedSinceWatch, expectCommit, ungatedCommits, watchTree } from "../../lib/policy/notice.ts";
import { shell } from "../harness/evidence.ts";
import { Scratch } from "../harness/scratch.ts";

const commit = (name) => `echo ${name} >${name}; git add ${name}; git commit -qm ${name}`;
const SIDE = `git switch -qc side; ${commit("s1")}; ${commit("s2")}; git switch -q main`;
const GATE = "gate";

/** Behaviour, the steps after the first look, and the subjects of the commits that are reported. */
const CASES = [
  ["reports a commit that passed no gate", [commit("a")], ["a"]],
  ["reports an amendment", ["git commit -q --amend -m b"], ["b"]],
  ["reports plumbing", ["git update-ref HEAD $(git commit-tree -p HEAD -m p HEAD^{tree})"], ["p"]],
  ["reports a commit on a branch that was left again", [`git switch -q side; ${commit("a")}; git switch -q main`], [
    "a",
  ]],
  ["reports the commit after a gated one", [GATE, commit("a"), commit("b")], ["b"]],
  ["reports the commit before a gated one", [commit("a"), GATE, commit("b")], ["a"]],
  ["reports the commit after a gated merge", [
    GATE,
    "git merge -q side",
    GATE,
    "git reset -q --hard HEAD^",
    "look",
    commit("a"),
  ], ["a"]],
  ["keeps quiet about a gated commit", [GATE, GATE, commit("a")], []],
  ["keeps quiet when it looks before the gated commit is made", [GATE, "git switch -qc new", "look", commit("a")], []],
  ["keeps quiet about a gated series", [GATE, "git cherry-pick main..side"], []],
  ["keeps quiet about switches, resets and stashes", [
    "git switch -q side; git reset -q HEAD^; git stash -qu; git checkout -q --detach main",
  ], []],
  ["keeps quiet about pulls", [
    GATE,
    commit("a"),
    "git pull -q --no-rebase --no-edit . side; git reset -q --hard HEAD^; git pull -q --rebase . side",
  ], []],
];
for (const [behaviour, steps, want] of CASES) {
  Deno.test(`ungatedCommits() ${behaviour}`, async () => {
    using repo = await Scratch.repo();
    await shell(repo, SIDE);
    const project = await repo.project();
    const look = async () => assert.deepEqual(await ungatedCommits(project), []);
    await look();
    for (const step of steps) {
      await (step === GATE ? expectCommit(project) : step === "look" ? look() : shell(repo, step));
    }
    const ids = await ungatedCommits(project);
    assert.deepEqual(await Promise.all(ids.map((id) => repo.git("log", "-1", "--format=%s", id))), want);
    await look();
  });
}

Deno.test("ungatedCommits() reports a repository's first commit", async () => {
  using repo = new Scratch();
  await repo.git("init", "-q");
  const project = await repo.project();
  await ungatedCommits(project);
  await shell(repo, commit("a"));
  assert.equal((await ungatedCommits(project)).length, 1);
});

Deno.test("changedSinceWatch() gives what changed during that call, once", async () => {
  using repo = await Scratch.repo({ "src/a": "1", ".gitignore": "*.log" });
  repo.write({ earlier: "1" });
  const project = await repo.project();
  await watchTree(project, "../call");
  repo.write({ "src/a": "22", "run.log": "x" });
  assert.deepEqual(await changedSinceWatch(project, "other"), []);
  assert.deepEqual(await changedSinceWatch(project, "../call"), ["src/a"]);
  assert.deepEqual(await changedSinceWatch(project, "../call"), []);
});
