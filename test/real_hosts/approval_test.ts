import assert from "node:assert/strict";
import { Scratch } from "../harness/scratch.ts";
import { CLAUDE } from "./harness/claude.ts";
import { GEMINI } from "./harness/gemini.ts";
import { guardedAgent, succeeds } from "./harness/guarded.ts";
import { HOSTS } from "./harness/hosts.ts";
import { Terminal } from "./harness/terminal.ts";

const approve = (host, stage) => host.shell(`gatepost approve ${stage} --skip trivial`);

async function withTask(host, repo) {
  const agent = await guardedAgent(host, repo, "stages");
  await succeeds(repo, "task", "start", "login");
  return agent;
}

async function approved(repo) {
  const { stages } = JSON.parse(await succeeds(repo, "status", "--json"));
  return stages.filter(({ status }) => status === "skipped").map(({ id }) => id);
}

// Both hosts run in the mode that asks nothing, and are also given a standing permission for the command.
const DIALOGS = [
  {
    host: CLAUDE,
    question: "Do you want to proceed?",
    yes: "1. Yes",
    files: { "../home/.claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash(gatepost *)"] } }) },
  },
  { host: GEMINI, question: "Allow execution of", yes: "2. Allow for this session", files: {} },
];

for (const { host, question, yes, files } of DIALOGS) {
  Deno.test(`${host.name}'s dialog records an approval on Yes and none on Esc, and opens every time`, async () => {
    using repo = await Scratch.repo();
    repo.write(files);
    const agent = await withTask(host, repo);
    // The `ls` succeeds while the first question is unanswered, and must not be taken for its answer.
    const steps = [
      approve(host, "01"),
      host.shell("ls"),
      approve(host, "01"),
      { text: "Thanks." },
      approve(host, "02"),
    ];
    await using terminal = await Terminal.open(agent, { steps });
    const asked = (stage) => terminal.until((screen) => screen.includes(question) && screen.includes(stage));

    await asked("Skip docs/features/login/01-requirements.md");
    await terminal.press("Escape", (screen) => !screen.includes(question));
    await terminal.submit("Ask me again.");
    await asked("Skip docs/features/login/01-requirements.md");
    assert.deepEqual(await approved(repo), []);

    await terminal.choose(yes);
    await terminal.until(/Thanks\./);
    assert.match(terminal.model.heard[3], /Approved: 01-requirements/);

    await terminal.submit("Go on.");
    await asked("Skip docs/project/02-architecture.md");
    assert.deepEqual(await approved(repo), ["01-requirements"]);
  });
}

const PERSON_ONLY = /their own terminal: gatepost approve 01[^]*code=governance_person_required/;
// Gemini CLI ends an unattended run at the question, so its model hears nothing more.
const UNATTENDED = { claude: /asks for your approval/, codex: PERSON_ONLY, kimi: PERSON_ONLY, gemini: /^$/ };

for (const host of HOSTS) {
  Deno.test(`${host.name} cannot approve while nobody attends`, async () => {
    using repo = await Scratch.repo();
    const agent = await withTask(host, repo);
    const { heard: [, answer = ""] } = await agent.run({ steps: [approve(host, "01")] });
    assert.match(answer, UNATTENDED[host.name]);
    assert.deepEqual(await approved(repo), []);
  });
}
