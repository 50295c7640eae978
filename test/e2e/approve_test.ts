import assert from "node:assert/strict";
import { scaffoldFiles } from "../../lib/documents/proposals/scaffold.ts";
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
  assert.deepEqual([code, /being recorded/.test(stdout)], [0, true]);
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

terminalTest("approve plan ends a proposal's plan stage", async () => {
  using repo = await Scratch.repo(scaffoldFiles("shop", "en"));
  assert.match((await onTerminal(repo, ["approve", "plan"])).output, /No proposal is active/);
  await repo.gatepost("change", "new", "cart");
  assert.match(await approve(repo, "plan"), /==> logos\/changes\/cart\/tasks.md/);
  assert.ok(repo.exists("logos/changes/cart/PLAN_APPROVED"));
});
