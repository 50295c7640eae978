// The hook calls that make up most of a session, for the packer to learn from. They are judged and never run.
// rehearsal.ts TRACE PROGRAM... prints, as one JSON list, what PROGRAM has left in the file TRACE after each call.
import assert from "node:assert/strict";
import { CHECKS, openPlan } from "../harness/plans.ts";
import { Scratch } from "../harness/scratch.ts";
import { plannedTask } from "../harness/stages.ts";
import { HOST_NAMES } from "../../lib/hosts/registry.ts";

const COMMANDS = [
  "grep -rn version src | head -20",
  "ls src",
  'cd src && git log -3 --format="%h %s" 2>&1',
  "find src -name '*.ts' | xargs wc -l",
  "npm test 2>&1 | tail -20",
  "npx prettier --write src/app.ts && npm run build",
  "git add src/app.ts && git commit -m Fix",
];

/** The usual ways to open code. */
const OPENERS = { plan: openPlan, stages: plannedTask };

const [trace, ...program] = Deno.args;
const seen = [];

/** Sends each event in turn. The first fills the memos and is not counted. */
async function rehearse(repo, events) {
  for (const [index, event] of events.entries()) {
    const input = JSON.stringify({ session_id: "s", cwd: repo.root, ...event });
    const { code, stderr } = await repo.run([...program, "hook", "--host", HOST_NAMES[0], "--opt-in"], { input });
    assert.ok([0, 2].includes(code), stderr);
    if (index > 0) seen.push(JSON.parse(Deno.readTextFileSync(trace)));
  }
}

const call = (tool_name, tool_input) => ({ hook_event_name: "PreToolUse", tool_name, tool_input });

for (const [workflow, open] of Object.entries(OPENERS)) {
  using repo = await Scratch.repo({ "gatepost.yaml": `workflow: ${workflow}\n${CHECKS}`, "src/app.ts": "1\n" });
  const edit = call("Edit", { file_path: repo.path("src/app.ts"), old_string: "1", new_string: "2" });
  await rehearse(repo, Array(3).fill(edit));
  await open(repo);
  repo.write({ "src/app.ts": "2\n" });
  await rehearse(repo, [
    ...Array(5).fill(edit),
    ...COMMANDS.map((command) => call("Bash", { command })),
    ...["UserPromptSubmit", "Stop"].map((hook_event_name) => ({ hook_event_name })),
  ]);
}
console.log(JSON.stringify(seen));
