import assert from "node:assert/strict";
import { keywordsIn } from "../../../lib/supervisor/modes/keywords.ts";

const CASES = [
  ["Ralph, fix the parser.", ["ralph"]],
  ["fix it with ralph.", ["ralph"]],
  ["用ralph修复src/a.ts", ["ralph"]],
  ["/ralph fix it", ["ralph"]],
  ["/ultrapower:ralph fix it", ["ralph"]],
  ["ulw and ralph", ["ralph", "ultrawork"]],
  ["go FULL  AUTO", ["autopilot"]],
  ["auto-pilot this", ["autopilot"]],
  ["chain agents for it", ["pipeline"]],
  ["ultraqa", ["ultraqa"]],
  ["ralph stopomc", "cancel"],
  ["`a` ralph `b`", ["ralph"]],
  ["```\ncode\n```\nralph", ["ralph"]],
  ["<b>x</b> ralph <br> if a < b", ["ralph"]],
  ["ralphs, ralph_state and ralph-loop", []],
  ["what is `ralph`?", []],
  ["``a ` ralph``", []],
  ["```js\nralph()\n```", []],
  ["````\n```\nralph\n```\n````", []],
  ["~~~\nralph", []],
  ["see src/ralph, ralph.ts, C:\\x\\ralph, ~/ralph, 文档/ralph and /ralph", []],
  ["/ralph/notes is empty", []],
  ["https://example.com/?q=ralph ralph@example.com $ralph", []],
  ['<log level="1"><log>x</log> ralph cancelomc</log> <ralph/>', []],
  ["full `x` auto", []],
  ["team up, parallel build", []],
];
for (const [prompt, want] of CASES) {
  Deno.test(`keywordsIn() reads ${JSON.stringify(prompt)}`, () => assert.deepEqual(keywordsIn(prompt, false), want));
}

const WITH_TEAMS = [
  ["team: autopilot this", ["team"]],
  ["ask our team", []],
  ["a coordinated team", ["team"]],
  ["swarm 3 agents", ["team"]],
  ["parallel build", ["ultrapilot", "team"]],
];
for (const [prompt, want] of WITH_TEAMS) {
  Deno.test(`keywordsIn() with teams reads ${prompt}`, () => assert.deepEqual(keywordsIn(prompt, true), want));
}
