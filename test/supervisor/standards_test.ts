import assert from "node:assert/strict";
import { cellsOf } from "../../lib/core/markdown.ts";
import { VERSION } from "../../lib/core/version.ts";
import { ADVISERS } from "../../lib/hosts/agents.ts";
import { parseConfig } from "../../lib/project/config_file.ts";
import { AGENT_TRANSITIONS } from "../../lib/supervisor/agents/states.ts";
import { DEFAULT_LIMITS } from "../../lib/supervisor/config.ts";
import { COMMON_FIELDS, HOOK_TYPES } from "../../lib/supervisor/hook_types.ts";
import { differingHookTypes, unvalidatedModes } from "../../lib/supervisor/lint/sources.ts";
import { AUTOPILOT_PHASES, MODES } from "../../lib/supervisor/modes/mode.ts";
import { TEAM_TRANSITIONS } from "../../lib/supervisor/modes/phases.ts";
import { REPLAYS } from "../../lib/supervisor/replay.ts";
import { routeOf } from "../../lib/supervisor/routing/route.ts";
import { CHECKPOINTS, MODE_STORE, sessionStore } from "../../lib/supervisor/stores.ts";
import { CHECKOUT } from "../harness/scratch.ts";
import { filesUnder } from "../harness/supervised.ts";

const FOLDER = `${CHECKOUT}/docs/standards`;
const page = (name) => Deno.readTextFileSync(`${FOLDER}/${name}.md`);
const codes = (text) => Array.from(text.matchAll(/`([^`]+)`/g), (match) => match[1]);

/** The body rows of a page's nth table. */
function table(name, index = 0) {
  const text = page(name).split("\n\n").filter((block) => block.startsWith("|"))[index];
  return text.trim().split("\n").slice(2).map(cellsOf);
}

const transitions = (rows) => Object.fromEntries(rows.map(([from, to]) => [codes(from)[0], codes(to)]));
const firstColumn = (rows) => rows.flatMap(([cell]) => codes(cell));

Deno.test("the hook table is the code's, cell by cell and in order", () => {
  assert.equal(HOOK_TYPES.length, 15);
  assert.deepEqual(
    table("hook-order").map((row) => [...row.slice(0, 5).map(codes), row[5] * 1000]),
    HOOK_TYPES.map((
      type,
    ) => [[type.name], [type.event], type.required, type.fields, [type.onFailure], type.deadlineMs]),
  );
  assert.deepEqual(codes(/所有类型还可以读取[^。]*/.exec(page("hook-order"))[0]), COMMON_FIELDS);
});

Deno.test("the tables of modes, phases, states and paths are the code's", () => {
  assert.deepEqual(firstColumn(table("state-machine")), MODES);
  assert.deepEqual(codes(/.* → .*/.exec(page("state-machine"))[0]), AUTOPILOT_PHASES);
  assert.deepEqual(transitions(table("state-machine", 1)), TEAM_TRANSITIONS);
  assert.deepEqual(transitions(table("agent-lifecycle")), AGENT_TRANSITIONS);
  const paths = [MODE_STORE.file, sessionStore("SESSION").file, CHECKPOINTS, REPLAYS];
  assert.deepEqual(firstColumn(table("state-machine", 2)), paths);
});

Deno.test("each example of the user guide takes its route", () => {
  const rows = table("user-guide");
  assert.deepEqual(rows.map(([, , request]) => routeOf(request, {}, ADVISERS).target), firstColumn(rows));
});

Deno.test("each page names this version, is linked from the index, and says what CI and review check", () => {
  for (const [path, text] of Object.entries(filesUnder(FOLDER))) {
    assert.ok(text.startsWith(`---\ngatepost-version: ${VERSION}\n`), path);
    assert.match(text, /\*\*CI\*\*[^]*\*\*评审\*\*/, path);
    assert.ok(path.endsWith("README.md") || page("README").includes(`(${path.slice(FOLDER.length + 1)})`), path);
  }
  assert.ok(page("changelog").includes(`\n## ${VERSION.replace(/\.\d+$/, "")}\n`));
});

Deno.test("the settings that the manual shows parse, with the default limits", () => {
  const [, yaml] = /```yaml\n(supervisor:[^`]*)/.exec(page("../reference"));
  assert.deepEqual(parseConfig(yaml).supervisor.limits, DEFAULT_LIMITS);
});

Deno.test("our own code passes the source rules of lint, and would fail them", () => {
  const sources = Object.entries(filesUnder(`${CHECKOUT}/lib`)).map(([file, text]) => ({ file, text }));
  assert.deepEqual(sources.flatMap(unvalidatedModes), []);
  assert.deepEqual(differingHookTypes({ file: "page", text: page("hook-order") }, sources), []);
  const [finding] = differingHookTypes(
    { file: "page", text: page("hook-order").replace(/^\| `ralph`.*\n/m, "") },
    sources,
  );
  assert.match(finding.message.en, /hook_types\.ts disagree on: ralph$/);
});
