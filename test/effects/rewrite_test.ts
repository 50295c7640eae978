import assert from "node:assert/strict";
import { rewritten } from "../../lib/effects/edits.ts";

for (
  const [behaviour, input, before, want] of [
    ["replaces a whole file", { content: "new" }, "old", "new"],
    ["appends", { content: "b", mode: "append" }, "a", "ab"],
    ["keeps $& as text", { old_string: "a", new_string: "$&" }, "a b", "$& b"],
    ["replaces every match when told to", { old_string: "a", new_string: "b", replace_all: true }, "aa", "bb"],
    ["cannot tell an ambiguous edit", { old_string: "a", new_string: "b" }, "aa", undefined],
    ["cannot tell an edit that does not match", { old_string: "x", new_string: "b" }, "a", undefined],
    [
      "applies edits in turn",
      { edits: [{ old_string: "a", new_string: "b" }, { old_string: "b", new_string: "c" }] },
      "a",
      "c",
    ],
    ["reads the short field names", { edit: { old: "a", new: "b" } }, "a", "b"],
    ["matches LF against CRLF", { old_string: "a\nb", new_string: "c" }, "a\r\nb", "c"],
    ["cannot tell a notebook edit", { new_source: "x" }, "a", undefined],
  ]
) {
  Deno.test(`rewritten() ${behaviour}`, () => assert.equal(rewritten(input, before), want));
}
