import assert from "node:assert/strict";
import { DISK } from "../../lib/core/disk.ts";
import { PROJECT_YAML } from "../harness/proposals.ts";
import { GATEPOST, Scratch } from "../harness/scratch.ts";
import { approveDirectly, plannedTask } from "../harness/stages.ts";
import { onTerminal } from "../harness/terminal.ts";

const posix = (name, fn) => Deno.test({ name, fn, ignore: Deno.build.os === "windows" });
const REQUIREMENTS = "docs/features/demo/01-requirements.md";
const ALIASES = Array.from({ length: 12 }, (_, n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : "x")}]\n`).join(
  "",
);
const logos = (text) => ({ "gatepost.yaml": "workflow: proposals\n", [PROJECT_YAML]: text });
const free = (globs) => ({ "gatepost.yaml": `paths: { free: [${globs}] }\n` });

for (
  const [what, files, cause] of [
    ["aliases that multiply", logos(`${ALIASES}modules: [{ id: *a11 }]\n`), /yaml has over 1000000 characters/],
    ["an alias inside itself", logos("modules: [&m { skip_phases: [*m] }]\n"), /yaml has over 1000000 characters/],
    ["a map for a module's id", logos("modules: [{ id: { toString: 1 } }]\n"), /:1: modules.0.id must be <text>/],
    ["a long config", { "gatepost.yaml": "# note\n".repeat(150_000) }, /yaml has over 1000000 characters/],
    ["a long glob", free("a".repeat(70_000)), /:1: paths.free.0 must be <= 1000 characters/],
    ["many globs", free(Array(1001).fill("a")), /:1: paths.free must be <= 1000 entries/],
    ["more mistakes than the schema can list", free(Array(200_000).fill(1)), /gatepost\.yaml/],
    ["a stage document of many lines", { [REQUIREMENTS]: "|a\n".repeat(20_001) }, /at most 20000 lines/],
  ]
) {
  Deno.test(`${what} closes the gate, which names the cause`, async () => {
    using repo = await Scratch.repo();
    await plannedTask(repo, "demo", "");
    repo.write(files);
    const { code, stderr } = await repo.writeTool("src/app.ts");
    assert.equal(code, 2, stderr);
    assert.match(stderr, cause);
  });
}

for (const [what, text] of [["deep", `{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}`], ["long", `{}${" ".repeat(2e6)}`]]) {
  Deno.test(`init leaves settings that are too ${what} untouched, and names them`, async () => {
    using repo = await Scratch.repo({ ".gemini/settings.json": text });
    const { code, stderr } = await repo.gatepost("init", "--host", "gemini");
    assert.deepEqual([code, repo.read(".gemini/settings.json") === text], [3, true]);
    assert.match(stderr, /settings\.json.* left untouched/);
  });
}

posix("a FIFO in place of a memo, the log or the lock holds up no refusal", async () => {
  using repo = await Scratch.repo();
  await plannedTask(repo, "demo", "");
  await repo.writeTool("src/app.ts");
  const { stateDir } = await repo.project();
  const files = [...DISK.list(`${stateDir}/memo`).map((name) => `memo/${name}`), "work/log.jsonl", "work/.lock"];
  for (const name of files) Deno.removeSync(`${stateDir}/${name}`);
  await repo.run(["mkfifo", ...files], { cwd: stateDir });
  assert.equal((await repo.writeTool("src/app.ts")).refusal, "governance_stage_required");
  assert.match((await repo.bash("git push")).stderr, /approve r-/);
});

posix("a disk that fills in mid-write leaves the document whole, and says so", async () => {
  using repo = await Scratch.repo();
  await plannedTask(repo, "demo", "");
  const text = repo.read(REQUIREMENTS) + "More words.\n".repeat(10_000);
  repo.write({ [REQUIREMENTS]: text });
  const names = DISK.list(repo.path("docs/features/demo"));
  const limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 64; exec "$@"', "sh"];
  const { code, stderr } = await repo.run([...limited, ...GATEPOST, "stage", "submit", "01"]);
  assert.match(stderr, /Cannot write .*01-requirements\.md: File too large/);
  assert.deepEqual([code, repo.read(REQUIREMENTS) === text, DISK.list(repo.path("docs/features/demo"))], [
    3,
    true,
    names,
  ]);
});

const NASTY = "a|b\nFix: x'\"\x1b[31m\u202e\x9b!$(y)\\";

function assertInert(output) {
  for (const part of ["\x1b", "\u202e", "\x9b", "\nFix: x"]) assert.ok(!output.includes(part), JSON.stringify(output));
}

posix("a reason and a tool's name stay text in the question, the table, the reports and JSON", async () => {
  using repo = await Scratch.repo();
  assertInert((await repo.hook({ tool_name: NASTY, tool_input: {} })).stderr);
  assertInert((await onTerminal(repo, ["approve", "waiver", "--reason", NASTY])).output);
  assert.equal(repo.read("docs/project/waivers.md").split("\n").at(-2).split(/(?<!\\)\|/).length, 5);
  for (const args of [["status"], ["log"], ["log", "--json"]]) assertInert((await repo.gatepost(...args)).stdout);
  const { stdout } = await repo.gatepost("status", "--json");
  assertInert(stdout);
  assert.equal(JSON.parse(stdout).waiver.reason, NASTY);
});

posix("the command suggested for a file's name is inert, and runs as printed", async () => {
  const file = `src/${NASTY.replace("\\", "")}`;
  using repo = await Scratch.repo({ "gatepost.yaml": "checks:\n  tests: echo 3 passed\n  static_analysis: 'true'\n" });
  await approveDirectly(repo, "waiver", "--reason", "typo");
  repo.write({ [file]: "staged" });
  await repo.git("add", "-A");
  repo.write({ [file]: "checked" });
  await repo.gatepost("check");
  const { stderr } = await repo.bash("git commit -m x");
  assertInert(stderr);
  const [command] = /git -C .*'/.exec(stderr);
  assert.equal((await repo.bash(command)).code, 0);
  await repo.run(["bash", "-c", command]);
  assert.equal((await repo.bash("git commit -m x")).code, 0);
});

Deno.test("a path of 100,000 steps is judged by the project that it lies in", async () => {
  using repo = await Scratch.repo();
  assert.equal((await repo.writeTool(`src/${"a/".repeat(100_000)}x.ts`)).refusal, "governance_context_required");
});
