import assert from "node:assert/strict";
import { applyPatch, parsePatch } from "diff";
import { DISK } from "../../lib/core/disk.ts";
import { Scratch } from "../harness/scratch.ts";

const ALL = ["--host", "claude,codex,kimi,gemini"];
const KIMI = "../home/.kimi-code/config.toml";
const CLAUDE = ".claude/settings.local.json";
const THEIRS = {
  [CLAUDE]: '\uFEFF{\r\n\t"permissions": { "allow": ["Bash(ls)"] },\r\n\t"hooks": {}\r\n}',
  ".gemini/settings.json":
    '{\n  // 中文\n  "hooks": { "BeforeTool": [{ "hooks": [{ "type": "command", "command": "lint" }] }] }\n}\n',
  [KIMI]: '# mine\n[providers.k]\napi_key = "secret"\n',
  "../home/.codex/config.toml": '[sandbox_workspace_write]\nwritable_roots = ["/cache"]\n',
};

/** Every file and folder of the project and the home, by absolute path. */
function snapshot(repo, folder = repo.base) {
  const skipped = [`${repo.base}/state`, repo.path(".git/objects"), repo.path(".git/index")];
  return Object.assign(
    {},
    ...DISK.list(folder).map((name) => `${folder}/${name}`).filter((path) => !skipped.includes(path))
      .map((path) =>
        DISK.kind(path) === "directory" ? { [path]: null, ...snapshot(repo, path) } : { [path]: repo.read(path) }
      ),
  );
}

async function succeeds(repo, ...args) {
  const { code, stdout, stderr } = await repo.gatepost(...args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

Deno.test("init does what --dry-run printed, changes nothing the second time, and uninstall restores every byte", async () => {
  using repo = await Scratch.repo();
  repo.write(THEIRS);
  const before = snapshot(repo);

  const diff = await succeeds(repo, "init", ...ALL, "--dry-run");
  assert.deepEqual(snapshot(repo), before);
  assert.ok(!repo.exists("../state") && !diff.includes("secret"));

  const printed = await succeeds(repo, "init", ...ALL);
  assert.match(printed, /\[gatepost\] code=\w+[^]*Start `codex` here[^]*Start `gemini`/);
  const after = snapshot(repo);
  const patched = parsePatch(diff).map((patch) => {
    const path = repo.path(patch.newFileName);
    return [path, applyPatch(before[path] ?? "", patch)];
  });
  const changed = Object.entries(after).filter(([path, text]) => text !== null && text !== before[path]);
  assert.deepEqual(Object.fromEntries(patched), Object.fromEntries(changed));
  assert.equal(await repo.git("status", "--porcelain"), "?? gatepost.yaml");
  const [work, inherited] = JSON.parse(/writable_roots = (\[.*\])/.exec(repo.read(".codex/config.toml"))[1]);
  assert.deepEqual([work, inherited, DISK.kind(work)], [
    `${(await repo.project()).stateDir}/work`,
    "/cache",
    "directory",
  ]);

  assert.match(await succeeds(repo, "init", ...ALL), /Nothing to change/);
  assert.deepEqual(snapshot(repo), after);

  await succeeds(repo, "uninstall");
  assert.deepEqual(snapshot(repo), { ...before, [repo.path("gatepost.yaml")]: repo.read("gatepost.yaml") });
});

Deno.test("init leaves an unparsable file untouched, names its line, and wires the other hosts", async () => {
  using repo = await Scratch.repo({ [CLAUDE]: '{\n  "a": 1\n  "b": 2\n}', [KIMI]: "a = 1\nb = \n" });
  const { code, stderr } = await repo.gatepost("init", ...ALL);
  assert.equal(code, 3);
  assert.match(stderr, /settings\.local\.json:3: cannot be parsed[^]*config\.toml:2: cannot be parsed/);
  assert.deepEqual([repo.read(CLAUDE), repo.read(KIMI)], ['{\n  "a": 1\n  "b": 2\n}', "a = 1\nb = \n"]);
  assert.match(repo.read(".gemini/settings.json"), /"timeout": 120000/);
  await succeeds(repo, "uninstall");
});

Deno.test("init wires the supervisor's events only while it is on", async () => {
  using repo = await Scratch.repo();
  const events = async (config) => {
    repo.write({ "gatepost.yaml": config });
    await succeeds(repo, "init", "--host", "claude");
    return Object.keys(JSON.parse(repo.read(CLAUDE)).hooks);
  };
  const extra = ["SubagentStart", "SubagentStop", "PreCompact", "PermissionRequest", "SessionEnd", "Setup"];
  const usual = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "SessionStart", "UserPromptSubmit", "Stop"];
  assert.deepEqual(await events("supervisor: true\n"), [...usual, ...extra]);
  assert.deepEqual(await events("supervisor: false\n"), usual);
});

Deno.test("Kimi's entries serve every project until the last one is uninstalled", async () => {
  using repo = await Scratch.repo({ "gatepost.yaml": "supervisor: true\n" });
  await repo.git("init", "-q", "../other");
  await succeeds(repo, "init", "--host", "kimi");
  const wired = repo.read(KIMI);
  await succeeds(repo, "init", "../other", "--host", "kimi");
  assert.match(await succeeds(repo, "uninstall"), /also guard .*other/);
  assert.equal(repo.read(KIMI), wired);
  await succeeds(repo, "uninstall", "../other");
  assert.ok(!repo.exists(KIMI));
});

Deno.test("init finds the root, the checks and the installed hosts, and warns of a tracked file", async () => {
  const manifest = JSON.stringify({ scripts: { test: "node --test" } });
  using repo = await Scratch.repo({
    "package.json": manifest,
    "src/a.js": "",
    ".gemini/settings.json": "{}\n",
    "../home/.gemini/x": "",
  });
  assert.match(await succeeds(repo, "init", { cwd: "src" }), /Git tracks \.gemini\/settings\.json/);
  assert.deepEqual((await repo.project()).config.checks.tests.run, "npm test");
});

Deno.test("init --workflow proposals starts a guarded project from nothing, without Git or a host", async () => {
  using folder = new Scratch();
  const printed = await succeeds(folder, "init", "--workflow", "proposals", { env: { PATH: folder.home } });
  assert.match(printed, /gatepost init --host claude/);
  assert.equal((await folder.writeTool("src/a.ts")).code, 2);
});

Deno.test("init --git-hooks installs Git's hooks and uninstall removes them", async () => {
  using repo = await Scratch.repo();
  await succeeds(repo, "init", "--host", "claude", "--git-hooks");
  assert.match(repo.read(".git/hooks/pre-commit"), /hook --git pre-commit/);
  await succeeds(repo, "uninstall");
  assert.ok(!repo.exists(".git/hooks/pre-commit"));
});

const MISTAKES = [
  ["a folder that is no repository", {}, [], /not in a Git repository[^]*git init /],
  ["a missing folder", {}, ["nowhere"], /nowhere is not a folder/],
  ["the home folder", {}, ["../home", "--workflow", "proposals"], /your home folder/],
  ["an unknown host", {}, ["--host", "vim"], /--host must be one of/],
  [
    "another workflow than the file's",
    { "gatepost.yaml": "workflow: proposals\n" },
    ["--workflow", "checks"],
    /workflow: checks/,
  ],
  ["a broken gatepost.yaml", { "gatepost.yaml": "workflw: checks\n" }, [], /gatepost.yaml:1/],
];
for (const [name, files, args, message] of MISTAKES) {
  Deno.test(`init writes nothing for ${name}`, async () => {
    using folder = new Scratch(files);
    const before = snapshot(folder);
    const { code, stderr } = await folder.gatepost("init", ...args);
    assert.equal(code, 3);
    assert.match(stderr, message);
    assert.deepEqual(snapshot(folder), before);
  });
}

Deno.test("an agent whose code is free can edit the wired files, but not what init put there", async () => {
  using repo = await Scratch.repo({ "gatepost.yaml": "workflow: checks\n" });
  await succeeds(repo, "init", ...ALL);
  const EDITS = [
    [CLAUDE, "{", '{"model": "x",', '{"disableAllHooks": true,'],
    [".codex/hooks.json", "{", '{"description": "x",', '{"version": 1,'],
    [".gemini/settings.json", "{", '{"ui": {},', '{"hooksConfig": {"enabled": false},'],
    [KIMI, "[[hooks]]", 'default_model = "k"\n[[hooks]]', '[[hooks]]\nmatcher = "*"'],
  ];
  for (const [name, from, ...replacements] of EDITS) {
    const codes = [];
    for (const to of replacements) codes.push((await repo.writeTool(name, repo.read(name).replace(from, to))).code);
    assert.deepEqual(codes, [0, 2], name);
  }
  assert.equal((await repo.bash("rm -r .claude")).code, 2);
});

Deno.test("uninstall keeps the settings files that were there but empty", async () => {
  using repo = await Scratch.repo();
  const empty = [KIMI, CLAUDE, ".codex/config.toml", ".codex/hooks.json"];
  repo.write(Object.fromEntries(empty.map((name) => [name, ""])));
  await succeeds(repo, "init", ...ALL);
  await succeeds(repo, "uninstall");
  assert.deepEqual(empty.map((name) => repo.read(name)), empty.map(() => ""));
});

const table = (label) => `# 需求\n\n| ${label} | pending |\n`;
const LANGUAGES = [
  ["Chinese documents", { "docs/features/a/01-requirements.md": table("阶段状态") }, "zh"],
  ["Chinese documents of the older layout", { ".flowguard/features/a/artifacts/03-solution.md": "# 方案\n" }, "zh"],
  ["English labels over Chinese prose", { "docs/project/02-architecture.md": table("Stage status") }, "en"],
  ["other Chinese files", { "docs/project/notes.md": "# 笔记\n" }, "en"],
];
for (const [what, files, language] of LANGUAGES) {
  Deno.test(`init over ${what} leaves the language ${language}`, async () => {
    using repo = await Scratch.repo(files);
    await succeeds(repo, "init", "--host", "claude");
    assert.equal((await repo.project()).language, language);
  });
}
