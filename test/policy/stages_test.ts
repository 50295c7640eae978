import assert from "node:assert/strict";
import { bindTask } from "../../lib/plans/flowguard/binding.ts";
import { EVIDENCE_END, EVIDENCE_START } from "../../lib/plans/flowguard/documents/evidence_block.ts";
import { ask, assertVerdicts, patch, write } from "../harness/gate.ts";
import { Scratch } from "../harness/scratch.ts";
import { approveDirectly, fillStages, plannedTask } from "../harness/stages.ts";

const NO_TASK = "governance_context_required";
const STAGE = "governance_stage_required";
const COMPOUND = "governance_compound_command";
const TARGET = "governance_git_target_mismatch";
const HISTORY = "governance_git_history_mutation_unverified";
const UNCLASSIFIED = "governance_unclassified_tool";
const OUTSIDE = "governance_write_target_mismatch";

async function repoWithOther(files) {
  const repo = await Scratch.repo({ "src/app.ts": "1\n", "docs/notes.md": "", "tests/a.txt": "", ...files });
  await repo.git("init", "-q", "../other");
  return repo;
}

Deno.test("decide() under stages opens reads and specs to a session with no task", async () => {
  using repo = await repoWithOther();
  await assertVerdicts(repo, [
    ["git log --grep merge | head"],
    [write("docs/plan.md")],
    [write("openspec/changes/a/spec.md")],
    [write("tests/a.test.ts"), NO_TASK],
    ["npm test", NO_TASK],
    [write("src/app.ts"), NO_TASK],
    ["gatepost task start demo"],
    ["git switch -c feature"],
  ]);
  assert.match((await ask(repo, "npx prettier --write .")).message.en, /Refused: \.\/\.$/);
});

Deno.test("decide() under stages opens tests, and nothing more, before the plan is approved", async () => {
  using repo = await repoWithOther({
    "gatepost.yaml":
      "paths: { spec: [rfc], test: ['**/*.snap'], free: [notes/**] }\ntools: { look: read, fix: code_write }\n",
  });
  Deno.symlinkSync("../src/app.ts", repo.path("docs/link.ts"));
  await plannedTask(repo, "demo", "");
  await assertVerdicts(repo, [
    [write("src/__tests__/a.ts")],
    [write("src/a.spec.ts")],
    [write("src/latest.ts"), STAGE],
    [write("docs/link.ts"), STAGE],
    [write("docs/../src/app.ts"), STAGE],
    [write("rfc/1.md")],
    [write("src/a.snap")],
    [write("notes/.todo")],
    [["Write", {}], STAGE],
    [["Bash", undefined], STAGE],
    [patch("*** Add File: docs/a.md", "*** Add File: tests/a.ts")],
    [patch("*** Add File: docs/a.md", "*** Delete File: src/app.ts"), STAGE],
    ["rm docs/link.ts"],
    ["rm -r tests"],
    ["rm -r src", STAGE],
    ["mkdir -p tests/unit docs/adr"],
    ["cd src && npx vitest run | tail"],
    ["npm run build", STAGE],
    [write("../other/a.ts"), OUTSIDE],
    [write("/opt/gatepost-test/a.ts"), OUTSIDE],
    [write("../scratch.txt")],
    [["mcp__db__query", {}], UNCLASSIFIED],
    [["constructor", {}], UNCLASSIFIED],
    [["look", {}]],
    [["fix", {}], STAGE],
    [["WebFetch", {}]],
    [["mcp__codeguard__check_code_style", { path: "." }]],
    [["mcp__codeguard__check_code_style", { path: "../other" }], "governance_tool_scope_required"],
    [["mcp__codeguard__auto_fix", { path: "." }], STAGE],
  ]);
  assert.deepEqual((await ask(repo, write("src/app.ts"))).missing.map((id) => parseInt(id)), [1, 2, 3, 4, 5, 6, 7]);
});

Deno.test("decide() under stages refuses commits and releases that it cannot verify", async () => {
  using repo = await repoWithOther();
  await plannedTask(repo);
  repo.write({ "src/app.ts": "2\n" });
  await repo.git("add", "-A");
  await assertVerdicts(repo, [
    [write("src/app.ts")],
    ["./gen.sh && git add -A"],
    ["git commit -m x", STAGE],
    ["git -C src commit -m \"$(cat <<'EOF'\nx; y\nEOF\n)\"", STAGE],
    ["git add -A && git commit -m x", STAGE],
    ["./gen.sh && git commit -am x", COMPOUND],
    ["bash -c 'git commit -m x'", STAGE],
    ["git -C ../other commit -m x", TARGET],
    ["git --git-dir=../other/.git commit -m x", TARGET],
    ["env git commit -m x", STAGE],
    ["git commit --no-verify -m x", "governance_hooks_skipped"],
    ["git merge feature", HISTORY],
    ["git reset --hard main", HISTORY],
    ["cd . && git push", UNCLASSIFIED],
    ["git tag v1", UNCLASSIFIED],
    ["git tag --list"],
    ["npm --silent publish", STAGE],
    ["npm test && npm publish", STAGE],
    ["npm --prefix ../other publish", "governance_release_target_unverified"],
    ["grep 'npm publish' README.md"],
  ]);
  assert.match(
    (await ask(repo, "./gen.sh && git commit -m 'a b'")).fix.en,
    /\n {2}\.\/gen\.sh\n {2}git commit -m 'a b'$/,
  );
  assert.equal((await ask(repo, "git -C ../project commit -m x", { cwd: "../home" })).code, TARGET);
});

Deno.test("decide() under stages lets a plan be staged and committed on its own", async () => {
  using repo = await repoWithOther();
  repo.write({ "docs/plan.md": "plan\n", "gatepost.yaml": "" });
  await assertVerdicts(repo, [["git add -A"], ["echo x > docs/new.md && git add docs/new.md"]]);
  await repo.git("add", "-A");
  repo.write({ "src/app.ts": "2\n" });
  await assertVerdicts(repo, [["git add -A", NO_TASK], ["git commit -m plan"], ["git commit -am plan", NO_TASK]]);
});

Deno.test("decide() under stages wants a spec and an approved scope for an important change", async () => {
  using repo = await repoWithOther();
  const project = await repo.project();
  await bindTask(project, "look", { type: "read_only" }, []);
  await assertVerdicts(repo, [[write("tests/a.txt"), "governance_read_only_context"]]);
  await plannedTask(repo, "big", "", { type: "important_change" });
  await assertVerdicts(repo, [[write("tests/a.txt")], [write("src/app.ts"), "governance_spec_required"]]);
  await bindTask(project, "big", { type: "important_change", specSystem: "external", specRef: "docs/notes.md" }, []);
  await assertVerdicts(repo, [[write("src/app.ts"), "governance_approval_required"]]);
  await approveDirectly(repo, "scope");
  await assertVerdicts(repo, [[write("src/app.ts"), STAGE]]);
});

Deno.test("decide() names a broken stage document or gatepost.yaml, and keeps specs open", async () => {
  using repo = await repoWithOther();
  await plannedTask(repo);
  const path = "docs/features/demo/03-solution.md";
  repo.write({ [path]: repo.read(path).replace("| accepted |", "| fine |") });
  await assertVerdicts(repo, [[write("src/app.ts"), "governance_stage_docs_invalid"], [write(path)]]);
  repo.write({ "gatepost.yaml": "workflw: checks\n" });
  await assertVerdicts(repo, [[write("src/app.ts"), "config_invalid"], ["git push", "config_invalid"], [write(path)], [
    "ls",
  ]]);
});

Deno.test("decide() points a project in FlowGuard's older layout to migrate", async () => {
  using folder = new Scratch({ ".flowguard/project.json": "{}" });
  assert.match((await ask(folder, write("src/a.ts"))).fix.en, /gatepost migrate/);
});

Deno.test("decide() passes everything outside a project", async () => {
  using folder = new Scratch();
  await assertVerdicts(folder, [[write("src/a.ts")], ["git merge x && git commit -m x; npm publish"], [[
    "mcp__db__query",
    {},
  ]]]);
});

Deno.test("decide() does not take the last release's stage 10 for a task that it does not list", async () => {
  using repo = await repoWithOther();
  await plannedTask(repo, "first", "01-10");
  await assertVerdicts(repo, [["npm publish", "governance_evidence_required"]]);
  await plannedTask(repo, "second", "01-09");
  const { missing, fix } = await ask(repo, "npm publish");
  assert.deepEqual(missing, ["10-release"]);
  assert.match(fix.en, /a row for second/);
});

Deno.test("decide() asks for only the blank documents to be filled in", async () => {
  using repo = await repoWithOther();
  await bindTask(await repo.project(), "demo", {}, []);
  fillStages(repo, "demo", { stages: [1, 2, 3, 4, 5, 6] });
  assert.equal(
    (await ask(repo, write("src/a.ts"))).fix.en,
    "Fill in docs/project/07-standards.md, then run: gatepost stage submit 01-07",
  );
  fillStages(repo, "demo", { stages: [7] });
  assert.equal((await ask(repo, write("src/a.ts"))).fix.en, "Run: gatepost stage submit 01-07");
});

Deno.test("decide() opens code over a document with more rows of evidence than a document may have lines", async () => {
  using repo = await repoWithOther();
  await plannedTask(repo);
  const path = "docs/features/demo/04-testcases.md";
  const rows = `| ${"x".repeat(60)} |\n`.repeat(25_000);
  repo.write({ [path]: `${repo.read(path)}\n${EVIDENCE_START}\n${rows}${EVIDENCE_END}\n` });
  await assertVerdicts(repo, [[write("src/app.ts")]]);
  await approveDirectly(repo, "08-09");
  repo.write({ "src/app.ts": "2\n" });
  await assertVerdicts(repo, [["git commit -am x", "governance_evidence_required"]]);
});
