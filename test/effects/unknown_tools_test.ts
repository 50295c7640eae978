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

const APP = "src/app.ts";
const FORGE = { owner: "o", repo: "r" };
const calls = (code, rows) => rows.map(([name, input]) => [[`mcp__${name}`, input], code]);

Deno.test("a tool that only takes a file in, or whose paths are not this machine's, passes", async () => {
  using repo = await planRepo({ main: "x\n" });
  await assertVerdicts(
    repo,
    calls(undefined, [
      ["playwright__browser_file_upload", { paths: [repo.path(APP)] }],
      ["playwright__browser_take_screenshot", { filename: "page.png" }],
      ["jetbrains__open_file_in_editor", { filePath: APP }],
      ["lsp__references", { filePath: APP }],
      ["eslint__lint-files", { filePaths: [APP] }],
      ["repomix__pack_codebase", { directory: "." }],
      ["x__text_editor", { command: "view", path: APP }],
      ["x__api_request", { method: "POST", path: "v1/users" }],
      ["x__switch_user", { profile: "dev", redirect: "home" }],
      ["serena__write_memory", { memory_file_name: "style", content: "x" }],
      ["figma__post_comment", { fileKey: "abc" }],
      ["memory__create_entities", { entities: [{ name: APP, observations: [APP] }] }],
      ["github__add_comment_to_pending_review", { ...FORGE, path: APP }],
      ["github__create_pull_request", { ...FORGE, base: "main" }],
      ["github__list_workflow_run_artifacts", FORGE],
      ["github__create_commit_comment", FORGE],
      ["gitlab__create_commit_status", { project_id: "1" }],
      ["sentry__create_release", { version: "1" }],
      ["postgres__commit_transaction", { id: "1" }],
      ["digitalocean__restore_db", { id: "1" }],
      ["git__git_checkout", { branch_name: "main" }],
      ["git__git_set_working_dir", { path: repo.root }],
      ["git__git_clean", { force: true, dryRun: true }],
      ["gitkraken__git_add_or_commit", { directory: ".", action: "add" }],
      ["shell__run_command", { command: "cat", args: [APP] }],
    ]),
  );
});

Deno.test("a write is found however the tool names it", async () => {
  using repo = await planRepo();
  await assertVerdicts(
    repo,
    calls(CLOSED, [
      ...["diff_apply", "log_append", "grep_rewrite", "status_update", "scaffold_view", "check_and_fix", "frobnicate"]
        .map((name) => [`x__${name}`, { path: APP }]),
      ["eslint__lint-files", { filePaths: [APP], fix: true }],
      ["x__upload_file", { path: APP, content: "x" }],
      ["x__text_editor", { command: "str_replace", path: APP }],
      ["x__get_file", { url: "https://example.com/a", output_path: APP }],
      ["x__apply_patch", { patch: `*** Begin Patch\n*** Delete File: ${APP}\n*** End Patch` }],
      ["x__apply_patch", { patch: `--- a/${APP}\n+++ b/${APP}\n@@ -1 +1 @@\n-1\n+2\n` }],
      ["x__write_files", { files: { "src/new.ts": "a\nb" } }],
      ["x__create_file", { name: "src/new.ts" }],
      ["x__write_file", { target: "Dockerfile", content: "x" }],
      ["x__delete", { target: "src" }],
      ["x__delete_files", { pattern: "src/*.ts" }],
      ["git__write_file", { path: APP }],
      ["shell__run", { command: ["rm", APP] }],
      ["shell__run_command", { command: "git", args: ["reset", "--hard"] }],
      ["shell__run_command", { command: "rm app.ts", directory: "src" }],
      ["shell__run_script", { script: `rm ${APP}` }],
      ["tmux__send_keys", { keys: `rm ${APP}` }],
      ["wcgw__BashCommand", { action_json: { command: `rm ${APP}` } }],
      ["git__git", { args: ["reset", "--hard"] }],
      ["git__git_reset", { hard: true }],
      ["git__git_checkout", { paths: [APP] }],
    ]),
  );
});

Deno.test("a commit or tag meets its gate however the tool names it", async () => {
  using repo = await Scratch.repo({ "gatepost.yaml": `workflow: checks\n${CHECKS}`, [APP]: "1\n" });
  repo.write({ [APP]: "2\n" });
  await repo.git("add", "-A");
  await assertVerdicts(repo, [
    ...calls(STALE, [
      ["git__git", { action: "commit" }],
      ["git__git", { command: "commit -m x" }],
      ["gitkraken__git_add_or_commit", { directory: ".", action: "commit" }],
      ["x__vcs_commit", { message: "x" }],
      ["x__commit_and_get_status", { message: "x" }],
      ["gitlab__create_tag", { project_id: "1", tag_name: "v1", ref: "main" }],
      ["github__create_ref", { ...FORGE, ref: "refs/tags/v1" }],
      ["git__git_push", { followTags: true }],
    ]),
    ...calls("governance_git_target_mismatch", [
      ["github__delete_file", { ...FORGE, path: APP }],
      ["gitlab__create_commit", { project_id: "1", actions: [] }],
    ]),
    ...calls(undefined, [["git__git_commit_log", {}], ["notes__create_tag", { name: "v1" }]]),
  ]);
});

Deno.test("under stages, the reads of common servers ask nothing, and their nearest writes do", async () => {
  using repo = await Scratch.repo({ "gatepost.yaml": "workflow: stages\n" });
  await assertVerdicts(repo, [
    ...calls(undefined, [
      ["context7__resolve-library-id", { libraryName: "react" }],
      ["context7__query-docs", { query: "How do hooks update state?" }],
      ["fetch__fetch", { url: "https://example.com" }],
      ["postgres__query", { sql: "select updated_at from users" }],
      ["playwright__browser_snapshot", {}],
      ["notion__API-retrieve-a-page", { page_id: "a" }],
      ["thinking__sequentialthinking", { thought: "x" }],
    ]),
    ...calls("governance_unclassified_tool", [
      ["github__resolve_review_thread", { id: "1" }],
      ["postgres__query", { sql: "select 1; DROP TABLE users" }],
      ["postgres__query", { sql: "with gone as (delete from users returning 1) select 1" }],
      ["postgres__query", { sql: "vacuum full" }],
      ["postgres__query", { sql: "select pg_terminate_backend(1)" }],
      ["graphql__query", { query: "mutation { close(id: 1) }" }],
      ["sqlite__write_query", { query: "vacuum" }],
      ["mail__fetch_and_delete", {}],
      ["cloud__snapshot", {}],
    ]),
    ...calls("governance_context_required", [["fetch__fetch", { url: "https://example.com", path: "src/a.ts" }]]),
  ]);
});
