import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Scratch } from "../harness/scratch.ts";

const CLAUDE = ".claude/settings.local.json";
const CODEX_USER = "../home/.codex/config.toml";
const CONFIG = "checks:\n  tests: ./t.sh\n  static_analysis: { skip: none }\n";

/** What Codex stores once a person has trusted the project and approved its hooks. */
function codexTrust(repo) {
  const approvals = Object.entries(JSON.parse(repo.read(".codex/hooks.json")).hooks).map(([event, [group]]) => {
    const event_name = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
    const [{ command, timeout, type }] = group.hooks;
    const identity = { event_name, hooks: [{ async: false, command, timeout, type }], matcher: group.matcher };
    const hash = createHash("sha256").update(JSON.stringify(identity)).digest("hex");
    return `[hooks.state."${repo.root}/.codex/hooks.json:${event_name}:0:0"]\ntrusted_hash = "sha256:${hash}"\n`;
  });
  return `[projects."${repo.root}"]\ntrust_level = "trusted"\n${approvals.join("")}`;
}

async function healthy(hosts) {
  const repo = await Scratch.repo({ "gatepost.yaml": CONFIG });
  await repo.gatepost("init", "--host", hosts);
  if (hosts.includes("codex")) repo.write({ [CODEX_USER]: codexTrust(repo) });
  if (hosts.includes("gemini")) {
    repo.write({ "../home/.gemini/trustedFolders.json": JSON.stringify({ [repo.base]: "TRUST_FOLDER" }) });
  }
  return repo;
}

async function doctor(repo) {
  const { code, stdout } = await repo.gatepost("doctor", "--json");
  const report = JSON.parse(stdout);
  return { code, ...report, errors: report.findings.filter(({ severity }) => severity === "error") };
}

Deno.test("doctor runs every host's command without counting that as a call, and shows a real one", async () => {
  using repo = await healthy("claude,codex,kimi,gemini");
  const first = await doctor(repo);
  assert.deepEqual([first.code, first.findings], [0, []]);
  const wired = first.hosts.filter(({ through }) => through);
  assert.deepEqual(wired.map(({ refuses, lastCall }) => [refuses, lastCall]), Array(4).fill([true, null]));

  await repo.hook({ tool_name: "Read", tool_input: { path: "a" } }, "--host", "kimi", "--opt-in");
  const { stdout } = await repo.gatepost("doctor");
  assert.match(stdout, /Codex .*has not called Gatepost yet\nKimi Code .*last called \d{4}-[^]*No faults found/);
});

const write = (name, text) => (repo) => repo.write({ [name]: text });
const edit = (name, from, to) => (repo) => repo.write({ [name]: repo.read(name).replace(from, to) });
const rewire = (program) => edit(CLAUDE, /"command": ".* hook --host/g, `"command": "${program} hook --host`);
const hook = (command) => JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } });

/** The host, the fault, how it comes about, and its code. */
const FAULTS = [
  ["claude", "a missing executable", rewire("/nowhere/gatepost"), "executable_missing"],
  ["claude", "a command that lets everything pass", rewire("true"), "hook_not_refusing"],
  ["claude", "the off switch", write("../home/.claude/settings.json", '{"disableAllHooks": true}'), "switched_off"],
  ["claude", "a narrowed matcher", edit(CLAUDE, "(?:Read|", "(?:Bash|Read|"), "events_missing"],
  ["claude", "a syntax error", edit(CLAUDE, /$/, ","), "settings_unreadable", "nothing_wired"],
  ["claude", "removed entries", write(CLAUDE, "{}"), "wiring_removed", "nothing_wired"],
  [
    "claude",
    "the supervisor's missing events",
    write("gatepost.yaml", `${CONFIG}supervisor: true\n`),
    "supervisor_events_missing",
  ],
  [
    "claude",
    "OpenLogos's hook",
    write(".claude/settings.json", hook(".claude/openlogos/bin/guard-check")),
    "leftover_hook",
  ],
  [
    "claude",
    "FlowGuard's plugin",
    write("../home/.claude/settings.json", '{"enabledPlugins": {"flowguard@x": true}}'),
    "leftover_hook",
  ],
  ["claude", "unconfigured checks", write("gatepost.yaml", ""), "checks_unconfigured"],
  ["claude", "a broken gatepost.yaml", write("gatepost.yaml", "check: {}\n"), "config_invalid"],
  ["claude", "a deleted gatepost.yaml", (repo) => Deno.removeSync(repo.path("gatepost.yaml")), "config_missing"],
  [
    "claude",
    "an unwritable state folder",
    (repo) => repo.env.GATEPOST_STATE_DIR = repo.path("gatepost.yaml"),
    "state_unwritable",
  ],
  ["codex", "the off switch", edit(CODEX_USER, /^/, "features.hooks = false\n"), "switched_off"],
  ["codex", "a disabled hook", edit(CODEX_USER, /$/, "enabled = false\n"), "switched_off"],
  ["codex", "an untrusted project", edit(CODEX_USER, '"trusted"', '"untrusted"'), "project_untrusted"],
  ["codex", "an approval voided by an edit", edit(".codex/hooks.json", ": 120", ": 121"), "hooks_unapproved"],
  ["codex", "a missing writable root", write(".codex/config.toml", ""), "writable_root_missing"],
  ["codex", "an unknown key", edit(".codex/hooks.json", "{", '{"version": 1,'), "settings_dropped"],
  ["kimi", "an unknown key", edit("../home/.kimi-code/config.toml", /$/, 'type = "command"\n'), "settings_dropped"],
  [
    "gemini",
    "the off switch",
    edit(".gemini/settings.json", "{", '{"hooksConfig": {"enabled": false},'),
    "switched_off",
  ],
  ["gemini", "an untrusted folder", write("../home/.gemini/trustedFolders.json", "{}"), "project_untrusted"],
];
for (const [host, fault, cause, ...codes] of FAULTS) {
  Deno.test(`doctor finds ${fault} on ${host}`, async () => {
    using repo = await healthy(host);
    cause(repo);
    const { code, errors } = await doctor(repo);
    assert.deepEqual([code, errors.map((one) => one.code).sort()], [1, codes.sort()]);
    assert.ok(errors.every(({ message, fix }) => message && fix));
  });
}

Deno.test("doctor takes a switch that the project turns back on for on, and only warns of an unwired host", async () => {
  using repo = await healthy("claude");
  repo.write({
    "../home/.claude/settings.json": '{"disableAllHooks": true}',
    ".claude/settings.json": '{"disableAllHooks": false}',
    "../home/.gemini/settings.json": "{}",
  });
  const { code, findings } = await doctor(repo);
  assert.deepEqual([code, findings.find(({ host }) => host === "gemini").code], [0, "host_unwired"]);
});

Deno.test("doctor warns of a working command that is not this Gatepost's", async () => {
  using repo = await healthy("claude");
  edit(CLAUDE, /"command": "/g, '"command": "env ')(repo);
  const { code, findings, hosts } = await doctor(repo);
  assert.deepEqual([code, findings[0].code, hosts[0].refuses], [0, "other_executable", true]);
});

Deno.test("doctor finds Git hooks that were displaced, until init puts them back or uninstall takes them", async () => {
  using repo = await healthy("claude");
  const found = async () =>
    JSON.parse((await repo.gatepost("doctor", "--json")).stdout).findings
      .filter(({ host }) => !host).map(({ code }) => code);
  const displacements = [
    () => repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\nlint\n" }),
    () => repo.git("config", "core.hooksPath", ".githooks"),
  ];
  for (const displace of displacements) {
    await repo.gatepost("init", "--host", "claude", "--git-hooks");
    assert.deepEqual(await found(), []);
    await displace();
    assert.deepEqual(await found(), ["git_hooks_displaced"]);
  }
  await repo.gatepost("uninstall");
  assert.deepEqual(await found(), ["nothing_wired"]);
});

const warnings = async (repo) => {
  const { code, findings } = await doctor(repo);
  assert.equal(code, 0);
  return findings.map(({ code }) => code).filter((code) => code !== "host_unwired");
};

Deno.test("doctor warns of a guard file that keeps code open with no proposal", async () => {
  using repo = await Scratch.repo();
  await repo.gatepost("init", "--host", "claude", "--workflow", "proposals");
  await repo.gatepost("change", "new", "cart");
  assert.deepEqual(await warnings(repo), []);
  for (const text of ["{", "{}", '{"activeChange": "gone"}']) {
    repo.write({ "logos/.openlogos-guard": text });
    assert.deepEqual([await warnings(repo), (await repo.writeTool("src/app.ts")).code], [["guard_invalid"], 0]);
  }
});

Deno.test("doctor warns of Codex's plugin until it has called", async () => {
  using repo = await Scratch.repo({ "gatepost.yaml": CONFIG });
  repo.write({ "../home/.codex/plugins/cache/gatepost/file": "" });
  assert.deepEqual(await warnings(repo), ["plugin_trust_unchecked"]);
  await repo.hook({ tool_name: "Bash", tool_input: { command: "ls" } }, "--host", "codex", "--opt-in");
  assert.deepEqual(await warnings(repo), []);
});

Deno.test("init and doctor warn of a plugin beside the wiring, unless it is turned off", async () => {
  using repo = await Scratch.repo({ "gatepost.yaml": CONFIG });
  const off = { "../home/.claude/settings.json": '{"enabledPlugins": {"gatepost@gatepost": false}}' };
  repo.write({ "../home/.claude/plugins/cache/gatepost/file": "" });
  assert.match((await repo.gatepost("init", "--host", "claude")).stdout, /every hook runs twice/);
  assert.deepEqual(await warnings(repo), ["wired_twice"]);
  repo.write(off);
  assert.deepEqual(await warnings(repo), []);
  await repo.gatepost("uninstall");
  assert.deepEqual((await doctor(repo)).errors.map(({ code }) => code), ["switched_off"]);
});
