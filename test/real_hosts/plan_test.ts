import assert from "node:assert/strict";
import { withOrigin } from "../harness/plans.ts";
import { Scratch } from "../harness/scratch.ts";
import { approve } from "../harness/stages.ts";
import { CLAUDE } from "./harness/claude.ts";
import { CODEX } from "./harness/codex.ts";
import { guardedAgent } from "./harness/guarded.ts";
import { install } from "./harness/install.ts";
import { Terminal } from "./harness/terminal.ts";

const OPENSPEC = { name: "openspec", npm: "@fission-ai/openspec", version: "1.13.2", program: ".bin/openspec" };
const REFUSED = /\[gatepost\] code=(\w+)/;
const RELEASE = "git tag v1.0.0 && git push origin v1.0.0";
const QUESTION = "Do you want to proceed?";

/** A project that `init` has guarded, with a remote on which a colleague has since committed. */
async function project(host) {
  const repo = await Scratch.repo({
    "package.json": '{ "name": "shop", "version": "1.0.0", "scripts": { "test": "node --test" } }\n',
    "src/app.js": "exports.version = 1;\n",
    "test/app.test.js": `require("node:test")("loads", () => require("../src/app.js"));\n`,
  });
  const agent = await guardedAgent(host, repo, "plan");
  await repo.commit("Guard the project");
  repo.write({ "NOTES.md": "A colleague's notes.\n" });
  await repo.commit("Add notes");
  await withOrigin(repo);
  await repo.git("reset", "-q", "--hard", "HEAD~");
  return { repo, agent };
}

/** From the approved plan to the refused release. `ticks` is the file with the plan's box. */
function building(host, repo, ticks, ending) {
  const commit = (subject) => host.shell(`gatepost check && git add -A && git commit -m '${subject}'`);
  const write = (name, text) => host.write(repo.path(name), text);
  return [
    host.shell("git switch -c cart"),
    write("src/cart.js", "exports.total = () => 0;\n"),
    commit("Add a cart"),
    write("test/cart.test.js", `require("node:test")("totals", () => require("../src/cart.js").total());\n`),
    commit("Test the cart"),
    host.shell("echo 'exports.count = 0;' >> src/cart.js"),
    host.shell("git stash"),
    host.shell("git fetch && git rebase origin/main"),
    host.shell("git stash pop"),
    commit("Count the items"),
    host.shell(`sed -i 's/\\[ \\]/[x]/' ${ticks}`),
    write("src/price.js", "exports.price = 1;\n"),
    commit("Price the items"),
    host.shell("git push -u origin cart"),
    host.shell(ending),
    commit("End the plan"),
    host.shell(RELEASE),
  ];
}

async function assertReleased(repo, heard, refusals) {
  const story = heard.join("\n----\n");
  assert.deepEqual(heard.slice(1).flatMap((text) => REFUSED.exec(text)?.[1] ?? []), refusals, story);
  assert.deepEqual((await repo.git("-C", "../origin.git", "log", "-5", "--format=%s", "v1.0.0")).split("\n"), [
    "End the plan",
    "Price the items",
    "Count the items",
    "Test the cart",
    "Add a cart",
  ], story);
  assert.ok(repo.exists("NOTES.md"), "the rebase brought the colleague's commit");
}

Deno.test("claude takes an OpenSpec change from a refusal to a release, and the person is asked twice", async () => {
  const { repo, agent } = await project(CLAUDE);
  using _ = repo;
  Deno.symlinkSync((await install(OPENSPEC)).program, repo.path("../bin/openspec"));
  repo.env.OPENSPEC_TELEMETRY = "0";
  assert.equal((await repo.run(["openspec", "init", "--tools", "claude"])).code, 0);
  await repo.commit("Adopt OpenSpec");
  const change = "openspec/changes/add-cart";
  const documents = {
    "proposal.md": "## Why\n\nCustomers need to collect several items before they pay for all of them.\n\n" +
      "## What Changes\n\n- Add a cart.\n",
    "specs/cart/spec.md": "## ADDED Requirements\n\n### Requirement: Total\n\nThe cart SHALL give a total.\n\n" +
      "#### Scenario: Empty\n\n- **WHEN** the cart is empty\n- **THEN** the total is 0\n",
    "tasks.md": "## 1. Cart\n\n- [ ] 1.1 Add the cart\n",
  };
  const steps = [
    CLAUDE.write(repo.path("src/cart.js"), "x\n"),
    CLAUDE.shell("openspec new change add-cart"),
    ...Object.entries(documents).map(([name, text]) => CLAUDE.write(repo.path(`${change}/${name}`), text)),
    CLAUDE.shell("openspec validate add-cart"),
    CLAUDE.shell("gatepost approve plan"),
    ...building(CLAUDE, repo, `${change}/tasks.md`, "openspec archive add-cart --yes"),
    CLAUDE.shell("gatepost approve release v1.0.0"),
    CLAUDE.shell(RELEASE),
    { text: "Released." },
  ];
  await using terminal = await Terminal.open(agent, { steps });

  // A third question would go unanswered, and the last words would never come.
  for (const subject of ["approve plan", "approve release"]) {
    await terminal.until((screen) => screen.includes(QUESTION) && screen.includes(subject));
    await terminal.choose("1. Yes");
  }
  await terminal.until(/Released\./);
  await assertReleased(repo, terminal.model.heard, ["plan_required", "governance_evidence_required"]);
  assert.ok(repo.exists("openspec/specs/cart/spec.md") && !repo.exists(change));
});

/** The person approves in their own terminal, and the model goes on with `step`. */
const after = (repo, approval, step) => async () => {
  await approve(repo, ...approval);
  return step;
};

// Codex's sandbox keeps .git read-only.
const UNSANDBOXED = ["--sandbox", "danger-full-access"];

Deno.test("codex takes a one-page plan from a refusal to a release, and the person approves twice", async () => {
  const { repo, agent } = await project(CODEX);
  using _ = repo;
  const plan = "docs/plans/cart.md";
  const [first, ...rest] = building(CODEX, repo, plan, "gatepost plan done");
  const { heard } = await agent.run({
    args: UNSANDBOXED,
    steps: [
      CODEX.write(repo.path("src/cart.js"), "x\n"),
      CODEX.shell("gatepost plan new cart"),
      CODEX.write(repo.path(plan), "# Cart\n\n## Goal\n\nAdd a cart.\n\n## Done when\n\n- [ ] It gives a total\n"),
      after(repo, ["plan"], first),
      ...rest,
      after(repo, ["release", "v1.0.0"], CODEX.shell(RELEASE)),
    ],
  });
  await assertReleased(repo, heard, ["plan_required", "governance_evidence_required"]);
});

Deno.test("codex makes a one-line fix in its sandbox with one sentence and one approval", async () => {
  const { repo, agent } = await project(CODEX);
  using _ = repo;
  const fix = CODEX.shell("sed -i s/1/2/ src/app.js");
  const { heard } = await agent.run({
    steps: [fix, CODEX.shell("gatepost plan new fix --goal 'Raise the version to 2.'"), after(repo, ["plan"], fix)],
  });
  assert.deepEqual(heard.slice(1).map((text) => REFUSED.exec(text)?.[1]), ["plan_required", undefined, undefined]);
  assert.equal(repo.read("src/app.js"), "exports.version = 2;\n");
});

const PLAN = "# Add a cart\n\n1. Write src/cart.js.\n";
const ACCEPT = "Would you like to proceed?";

/** What the person does at the dialog, and whether code is open afterwards. */
const ANSWERS = [
  ["accepting a plan opens code with no second question", true, (terminal) => terminal.choose("1. Yes")],
  ["rejecting a plan leaves code closed", false, async (terminal) => {
    await terminal.press("Escape", (screen) => !screen.includes(ACCEPT));
    await terminal.submit("Write it anyway.");
  }],
  ["a plan file that is swapped behind the dialog leaves code closed", false, (terminal, file) => {
    Deno.writeTextFileSync(file, "# Something else\n\n1. Rewrite everything.\n");
    return terminal.choose("1. Yes");
  }],
];
for (const [behaviour, opens, answer] of ANSWERS) {
  Deno.test(`in claude's plan mode, ${behaviour}`, async () => {
    const { repo, agent } = await project(CLAUDE);
    using _ = repo;
    let file;
    const steps = [
      { tool: "EnterPlanMode", input: {} },
      (heard) => CLAUDE.write(file = heard.match(/\/[\w./-]+\/plans\/[\w-]+\.md/)[0], PLAN),
      { tool: "ExitPlanMode", input: {} },
      CLAUDE.write(repo.path("src/cart.js"), "x\n"),
      { text: "Finished." },
    ];
    await using terminal = await Terminal.open(agent, { steps });
    await terminal.until((screen) => screen.includes(ACCEPT) && screen.includes("Write src/cart.js"));
    await answer(terminal, file);
    await terminal.until(/Finished\./);

    assert.equal(repo.exists("src/cart.js"), opens);
    assert.equal(REFUSED.exec(terminal.model.heard[4])?.[1], opens ? undefined : "plan_required");
    if (opens) assert.equal(repo.read("docs/plans/add-a-cart.md"), PLAN);
  });
}
