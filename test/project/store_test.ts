import assert from "node:assert/strict";
import * as z from "zod/mini";
import { recentError } from "../../lib/project/last_error.ts";
import { stateBase } from "../../lib/project/state.ts";
import { appendLog, readLog } from "../../lib/project/log.ts";
import { readStore, updateStore } from "../../lib/project/store.ts";
import { memoryDisk } from "../harness/disk.ts";
import { Scratch } from "../harness/scratch.ts";

const COUNTER = { file: "counter.json", empty: { count: 0 }, schema: () => z.object({ count: z.number() }) };
const add = ({ count }) => ({ count: count + 1 });

Deno.test("updateStore() writes a versioned file that only the user can read", async () => {
  using scratch = new Scratch();
  const place = { machine: scratch.machine, stateDir: scratch.path("state/p") };
  await updateStore(place, COUNTER, add);
  assert.deepEqual(JSON.parse(scratch.read("state/p/counter.json")), { version: 1, count: 1 });
  if (Deno.build.os === "windows") return;
  assert.equal(Deno.statSync(scratch.path("state/p/counter.json")).mode & 0o777, 0o600);
  assert.equal(Deno.statSync(place.stateDir).mode & 0o777, 0o700);
});

for (const text of ["", '{"version":1,"cou', '{"version":1,"count":"9"}', "[]", '{"count":9}']) {
  Deno.test(`readStore() sets ${JSON.stringify(text)} aside, records it and starts empty`, async () => {
    using scratch = new Scratch({ "state/counter.json": text });
    const place = { machine: scratch.machine, stateDir: scratch.path("state") };
    assert.deepEqual(await readStore(place, COUNTER), { count: 0 });
    assert.equal(scratch.read("state/counter.json.corrupt"), text);
    assert.equal(recentError(place, Date.now()).tool_input_preview, "counter.json");
  });
}

Deno.test("updateStore() leaves a newer format alone", async () => {
  using scratch = new Scratch({ "state/counter.json": '{"version":2}' });
  await assert.rejects(updateStore({ machine: scratch.machine, stateDir: scratch.path("state") }, COUNTER, add), {
    code: "state_too_new",
  });
  assert.equal(scratch.read("state/counter.json"), '{"version":2}');
});

Deno.test("appendLog() keeps the newest entries within a bounded size", () => {
  using scratch = new Scratch();
  const place = { machine: scratch.machine, stateDir: scratch.path("state") };
  for (let index = 0; index < 6000; index++) {
    appendLog(place, { type: "check", code: `${index}`, detail: "x".repeat(900) });
  }
  const entries = readLog(place);
  assert.equal(entries.at(-1).code, "5999");
  assert.ok(entries.length > 1500 && entries.length < 4000);
});

for (
  const [platform, home, env, want] of [
    ["linux", "/h", {}, "/h/.local/state/gatepost"],
    ["linux", "/h", { XDG_STATE_HOME: "/x" }, "/x/gatepost"],
    ["darwin", "/h", {}, "/h/Library/Application Support/Gatepost"],
    ["windows", "C:/h", { LOCALAPPDATA: "c:\\h\\Local" }, "C:/h/Local/Gatepost"],
    ["darwin", "/h", { GATEPOST_STATE_DIR: "/s" }, "/s"],
  ]
) {
  Deno.test(`stateBase() on ${platform} with ${JSON.stringify(env)}`, () =>
    assert.equal(stateBase({ platform, home, cwd: home, disk: memoryDisk({}), env: (name) => env[name] }), want));
}
