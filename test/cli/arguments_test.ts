import assert from "node:assert/strict";
import { parseArguments } from "../../lib/cli/arguments.ts";

const SHAPE = { args: "<what> [...rest]", options: { "--dry-run": {}, "--base <ref>": {} }, reports: true };

Deno.test("parseArguments() keeps what looks like a number as typed", () => {
  const parsed = parseArguments(SHAPE, ["--dry-run", "03", "--base", "0123", "--json", "1e3", "--base=007"]);
  assert.deepEqual([parsed.args, parsed.flag("dry-run"), parsed.values("base")], [["03", "1e3"], true, [
    "0123",
    "007",
  ]]);
});

Deno.test("parseArguments() takes everything after -- as arguments", () =>
  assert.deepEqual(parseArguments(SHAPE, ["--", "rm", "-rf", "--json"]).args, ["rm", "-rf", "--json"]));

for (const words of [[], ["a", "--nope"], ["a", "--base"]]) {
  Deno.test(`parseArguments() refuses ${JSON.stringify(words)}`, () =>
    assert.throws(() => parseArguments(SHAPE, words), { code: "usage" }));
}
