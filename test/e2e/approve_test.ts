import assert from "node:assert/strict";
import { scaffoldFiles } from "../../lib/plans/openlogos/templates.ts";
import { withBomAndCrlf } from "../harness/proposals.ts";
import { Scratch } from "../harness/scratch.ts";
import { approve, boardOf, plannedTask } from "../harness/stages.ts";
import { onTerminal } from "../harness/terminal.ts";

const REQUIREMENTS = "docs/features/demo/01-requirements.md";
const terminalTest = (name, fn) => Deno.test({ name, fn, ignore: Deno.build.os === "windows" });

async function drafted() {
  const repo = await Scratch.repo();
  await plannedTask(repo, "demo", "");
  return repo;
}

for (
  const [answer, code, status] of [["YES", 0, "accepted"], ["", 2, "pending"], ["yes please", 2, "pending"], [
    "\x04",
    2,
    "pending",
  ]]
) {
  terminalTest(`approve leaves a stage ${status} on the answer ${JSON.stringify(answer)}`, async () => {
    using repo = await drafted();
    const result = await onTerminal(repo, ["approve", "01"], { answer });
    assert.deepEqual([result.asked, result.code, await boardOf(repo, 1)], [true, code, status]);
  });
}

Deno.test("approve refuses piped input, and gives the command for the person", async () => {
  using repo = await drafted();
  const { code, stderr } = await repo.gatepost("approve", "01", "--skip", "it's $small", { input: "y\n" });
  assert.equal(code, 2);
  assert.match(stderr, /own terminal: gatepost approve 01 --skip "it's \\\$small"\n$/);
  assert.equal(await boardOf(repo, 1), "pending");
});

terminalTest("approve shows the text as text, and later only the diff", async () => {
  using repo = await drafted();
  repo.write({ [REQUIREMENTS]: `${repo.read(REQUIREMENTS)}\x1b[2Jhidden\n` });
  assert.match(await approve(repo, "01-03"), /│ ### Requirement: .*│ \\u001b\[2Jhidden\n/s);
  repo.write({ [REQUIREMENTS]: repo.read(REQUIREMENTS).replace("WHEN condition", "WHEN asked") });
  const output = await approve(repo, "01");
  assert.match(output, /│ -- WHEN condition\n│ \+- WHEN asked\n.*03-solution.md \(unchanged/s);
  assert.doesNotMatch(output, /Purpose/);
  assert.equal((await onTerminal(repo, ["approve", "01-03"])).asked, false);
});

for (const [what, path] of [["01", REQUIREMENTS], ["review", "src/app.ts"]]) {
  terminalTest(`approve ${what} records nothing when the content changes before the answer`, async () => {
    using repo = await drafted();
    const meanwhile = () => repo.write({ [path]: `${repo.read(path)}More.\n` });
    const { code, output } = await onTerminal(repo, ["approve", what], { meanwhile });
    assert.equal(code, 2);
    assert.match(output, /changed after it was shown/);
    assert.equal(await boardOf(repo, 1), "pending");
    assert.doesNotMatch(repo.read("docs/features/demo/08-review.md"), /semantic_review/);
  });
}

terminalTest("approve leaves the recording to the hook while a host's dialog is open", async () => {
  using repo = await drafted();
  const call = { tool_name: "Bash", tool_input: { command: "gatepost approve --task=demo 01" }, tool_use_id: "t1" };
  assert.match((await repo.hook(call, "--host", "claude")).stdout, /"ask".*01-requirements/s);
  assert.equal((await repo.gatepost("approve", "02")).code, 2);
  const { code, stdout } = await repo.gatepost("approve", "--task=demo", "01");
  assert.deepEqual([code, /the hook records/.test(stdout)], [0, true]);
  await repo.hook(call, "--host", "claude");
  const onAgentTerminal = await onTerminal(repo, ["approve", "--task=demo", "01"], { env: { GEMINI_CLI: "1" } });
  assert.deepEqual([onAgentTerminal.code, onAgentTerminal.asked], [0, false]);
  assert.equal((await onTerminal(repo, ["approve", "--task=demo", "01"], { answer: "n" })).asked, true);
  assert.equal(await boardOf(repo, 1), "pending");
  await repo.hook(
    { ...call, hook_event_name: "PostToolUse", tool_response: { stdout, stderr: "" } },
    "--host",
    "claude",
  );
  assert.equal(await boardOf(repo, 1), "accepted");
});

for (const [when, added, codes] of [["the same content", "", [0, 2]], ["other content", "More.\n", [2, 2]]]) {
  Deno.test(`approve exits with ${codes.join(" then ")} after a dismissed dialog about ${when}`, async () => {
    using repo = await drafted();
    await repo.hook({ tool_name: "Bash", tool_input: { command: "gatepost approve 01" } }, "--host", "claude");
    repo.write({ [REQUIREMENTS]: repo.read(REQUIREMENTS) + added });
    for (const code of codes) assert.equal((await repo.gatepost("approve", "01")).code, code);
    assert.equal(await boardOf(repo, 1), "pending");
  });
}

terminalTest("approve --json keeps stdout for its report, on a terminal and in a host's dialog", async () => {
  using repo = await drafted();
  for (const [answer, result, approved] of [["n", "declined", []], ["y", "approved", ["01-requirements"]]]) {
    await onTerminal(repo, ["approve", "01", "--json"], { answer, stdout: "../report" });
    const report = JSON.parse(repo.read("../report"));
    assert.deepEqual(report, { ...report, ok: answer === "y", result, task: "demo", approved });
  }
  const piped = async () => JSON.parse((await repo.gatepost("approve", "02", "--json")).stdout);
  assert.equal((await piped()).code, "approval_needs_person");
  const call = { tool_name: "Bash", tool_input: { command: "gatepost approve 02 --json" } };
  assert.match((await repo.hook(call, "--host", "claude")).stdout, /"ask"/);
  assert.equal((await piped()).result, "left_to_hook");
});

terminalTest("approve says which gate it has opened", async () => {
  using repo = await drafted();
  assert.match(await approve(repo, "01-07"), /Code can be written now.*\nWhen the documents of 08-09 /);
  await repo.gatepost("stage", "submit", "10");
  assert.match(await approve(repo, "08-09"), /a commit needs are approved.*\n.*approve release/);
});

terminalTest("approve plan lapses with proposal.md under require_plan, and then shows the diff", async () => {
  using repo = await Scratch.repo({ ...scaffoldFiles("shop", "en"), "gatepost.yaml": "require_plan: true\n" });
  const proposal = "logos/changes/cart/proposal.md";
  const refusals = () =>
    Promise.all(
      ["src/a.ts", "logos/changes/cart/deltas/api/a.md"].map(async (path) => (await repo.writeTool(path)).refusal),
    );
  const open = [undefined, undefined];
  await repo.gatepost("change", "new", "cart");
  await approve(repo, "plan");
  repo.write({ "logos/changes/cart/tasks.md": "- [x] other\n", [proposal]: withBomAndCrlf(repo.read(proposal)) });
  assert.deepEqual(await refusals(), open);
  repo.write({ [proposal]: `${repo.read(proposal)}Also billing.\n` });
  assert.deepEqual(await refusals(), ["proposal_plan_required", "proposal_plan_stage"]);
  assert.match((await repo.gatepost("status")).stdout, /has changed since a person approved it/);
  repo.write({ "gatepost.yaml": "" });
  assert.deepEqual(await refusals(), open);
  repo.write({ "gatepost.yaml": "require_plan: true\n" });
  assert.match(await approve(repo, "plan"), /│ \+Also billing.\n.*\+1 -0 lines/s);
  assert.deepEqual(await refusals(), open);
});

terminalTest("approve plan ends a proposal's plan stage", async () => {
  using repo = await Scratch.repo(scaffoldFiles("shop", "en"));
  assert.match((await onTerminal(repo, ["approve", "plan"])).output, /No proposal is active/);
  await repo.gatepost("change", "new", "cart");
  assert.match(await approve(repo, "plan"), /==> logos\/changes\/cart\/tasks.md/);
  assert.equal(repo.read("logos/changes/cart/PLAN_APPROVED"), "");
});
