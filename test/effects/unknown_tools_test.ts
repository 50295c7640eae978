import { assertVerdicts } from "../harness/gate.ts";
import { CHECKS, planRepo } from "../harness/plans.ts";
import { Scratch } from "../harness/scratch.ts";

const [CLOSED, GUARDED, STALE] = ["plan_required", "governance_state_protected", "governance_evidence_required"];

Deno.test("an unknown tool is judged by its name and the paths in its input", async () => {
  using repo = await planRepo(
    {},
    "tools: { mcp__notes__*: read, mcp__notes__purge: code_write, mcp__gen__*: spec_write }\n",
  );
  const path = "src/app.ts";
  await assertVerdicts(repo, [
    ...[
      "mcp__fs__read_text_file",
      "mcp__ide__getDiagnostics",
      "mcp__serena__find_symbol",
      "mcp__gh__get_commit",
      "mcp__git__git_diff_staged",
      "mcp__notes__rewrite",
    ].map((name) => [[name, { path }]]),
    ...[
      "mcp__fs__write_file",
      "mcp__x__find_and_replace",
      "mcp__x__get_or_create",
      "mcp__x__create_list",
      "mcp__notes__purge",
    ].map((name) => [[name, { path }], CLOSED]),
    [["mcp__fs__move_file", { source: path, destination: "docs/a.md" }], CLOSED],
    [["mcp__x__apply", { edits: [{ uri: `file://${repo.path("src/new.ts")}` }] }], CLOSED],
    [["mcp__x__apply", { projectPath: repo.path("src"), anything: "app.ts" }], CLOSED],
    [["mcp__fs__write_file", { path: "README.md", content: path }]],
    [["mcp__chat__post", { channel: "dev", text: path, target: "production", link: "https://example.com/a.ts" }]],
    [["mcp__fs__write_file", { path: "gatepost.yaml" }], GUARDED],
    [["mcp__gen__make", { path: ".git/hooks/pre-commit" }], GUARDED],
    [["mcp__gen__make", { path }]],
    [["mcp__shell__execute_command", { command: `rm ${path}` }], CLOSED],
    [["mcp__shell__execute_command", { command: `cat ${path}` }]],
  ]);
});

Deno.test("a commit or release through MCP meets its gate", async () => {
  using repo = await Scratch.repo({ "gatepost.yaml": `workflow: checks\n${CHECKS}`, "src/app.ts": "1\n" });
  repo.write({ "src/app.ts": "2\n" });
  await repo.git("add", "-A");
  const commit = ["mcp__git__git_commit", { repo_path: repo.root, message: "x" }];
  await assertVerdicts(repo, [
    [commit, STALE],
    [["mcp__github__create_release", { tag_name: "v1" }], STALE],
    [["mcp__git__git_push", { tags: true }], STALE],
    [
      ["mcp__github__push_files", { owner: "o", repo: "r", branch: "main", files: [] }],
      "governance_git_target_mismatch",
    ],
    [["mcp__git__git_add", { repo_path: repo.root, files: ["."] }]],
    [["mcp__github__create_issue", { owner: "o", repo: "r", title: "gatepost.yaml" }]],
  ]);
  await repo.gatepost("check");
  await assertVerdicts(repo, [[commit]]);
});
