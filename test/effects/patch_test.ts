import assert from "node:assert/strict";
import * as fc from "fast-check";
import { patchPaths } from "../../lib/effects/edits.ts";

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const shown = (text) => patchPaths(text)?.map(({ path, removes }) => (removes ? "-" : "+") + path);

for (
  const [behaviour, text, want] of [
    ["reads every section", patch("*** Add File: a", "+x", "*** Delete File: b", "*** Update File: c", "+x"), [
      "+a",
      "-b",
      "+c",
    ]],
    ["takes a move for a removal too", patch("*** Update File: a", "*** Move to: b", "+x"), ["+a", "-a", "+b"]],
    ["accepts CRLF and blank lines", `\r\n  ${patch("*** Add File: a").replaceAll("\n", "\r\n")}\r\n`, ["+a"]],
    ["accepts a heredoc wrapper", `<<'EOF'\n${patch("*** Add File: a")}\nEOF\n`, ["+a"]],
    ["accepts an environment line", patch("*** Environment ID: e", "*** Add File: a"), ["+a"]],
    ["accepts indented headers", patch(" *** Add File: a", "+x", "\t*** Add File: b", "\u00a0*** Delete File: c"), [
      "+a",
      "+b",
      "-c",
    ]],
    ["takes an indented header in an update for context", patch("*** Update File: a", " *** Add File: b"), ["+a"]],
    ["takes an added header for content", patch("*** Add File: a", "+*** Add File: b"), ["+a"]],
    ["drops white space after a path as the tool does", patch("*** Add File: a \u0085", "*** Add File: b\ufeff"), [
      "+a",
      "+b\ufeff",
    ]],
    ["keeps a second space and quotes", patch("*** Add File:  docs/a", '*** Add File: "docs/b"'), [
      "+ docs/a",
      '+"docs/b"',
    ]],
    ["refuses text before the start", `hello\n${patch("*** Add File: a")}`, undefined],
    ["refuses a patch of over 10,000 files", patch("*** Delete File: a\n".repeat(10_001)), undefined],
    ["refuses a patch with no file", patch(), undefined],
  ]
) {
  Deno.test(`patchPaths() ${behaviour}`, () => assert.deepEqual(shown(text), want));
}

Deno.test("patchPaths() finds a header whatever surrounds it", async () => {
  const line = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("*** Update File: u", "*** Move to: m", "@@", "*** End Patch"),
  );
  const verb = fc.constantFrom("Add", "Update", "Delete");
  await fc.assert(
    fc.property(fc.array(line), verb, fc.array(line), (before, name, after) => {
      const paths = patchPaths(patch(...before, `*** ${name} File: src/a.ts`, ...after));
      assert.ok(paths.some(({ path }) => path === "src/a.ts"));
    }),
    { seed: 1, numRuns: 300 },
  );
});
