import assert from "node:assert/strict";
import { withInstructions, withLaunchedModule, withoutLifecycleKey } from "../../../lib/plans/openlogos/launch.ts";
import { withBomAndCrlf } from "../../harness/proposals.ts";

/** In a case, `«old→new»` marks the only edit. */
function sides(marked) {
  return [1, 2].map((side) => marked.replace(/«([^→]*)→([^»]*)»/, `$${side}`));
}

const MODULES = [
  [
    "keeps comments and unknown keys",
    "# 项目 😀\nx:   1\nmodules:\n  - id: a\n    lifecycle:  «initial→launched» # soon\n",
  ],
  ["keeps quotes", "modules:\n- {id: a, 'lifecycle': \"«initial→launched»\"}\n"],
  ["edits the chosen module", "modules: [{lifecycle: initial}, {id: b, lifecycle: «initial→launched»}]", 1],
  ["fills an empty value", "modules:\n  - id: a\n    lifecycle:«→ launched» # none\n    name: A\n"],
  ["adds the key to a block", "modules:\n  -   id: a # first«→\n      lifecycle: launched»\n      name: A\n"],
  ["adds the key at the end of the file", "modules:\n- id: a«→\n  lifecycle: launched»"],
  ["adds the key before a nested value", "modules:\n- «→lifecycle: launched\n  »x:\n    lifecycle: initial\n  id: a\n"],
  ["adds the key in flow style", 'modules: [{ «→lifecycle: launched, »"id": a }]\n'],
  ["adds the key in flow style over lines", "modules: [{\n  «→lifecycle: launched, »id: a,\n  name: A\n  }]\n"],
  ["overrides a merged key", "base: &b { name: A }\nmodules:\n- id: a«→\n  lifecycle: launched»\n  <<: *b\n"],
];
for (const [behaviour, marked, index = 0] of MODULES) {
  Deno.test(`withLaunchedModule() ${behaviour}`, () => {
    for (const [before, after] of [sides(marked), sides(withBomAndCrlf(marked))]) {
      assert.equal(withLaunchedModule(before, index), after);
    }
  });
}

Deno.test("withLaunchedModule() does not launch another module through an alias", () => {
  const text = "modules:\n- { id: a, lifecycle: &l initial }\n- { id: b, lifecycle: *l }\n";
  assert.equal(withLaunchedModule(text, 0), undefined);
});

const CONFIGS = [
  ["first", '{\n\t«"lifecycle": "active",\n\t→»"name": "a"\n}\n'],
  ["last", '{\n  "name": "a"«,\n  "lifecycle": "active"→»\n}\n'],
  ["only", '{«"lifecycle":"active"→»}'],
  ["outer", '{ "flow": { "lifecycle": 1.0 }, «"lifecycle": "active", →»"name": "名" }'],
];
for (const [which, marked] of CONFIGS) {
  Deno.test(`withoutLifecycleKey() removes just the ${which} key`, () => {
    for (const [before, after] of [sides(marked), sides(withBomAndCrlf(marked))]) {
      assert.equal(withoutLifecycleKey(before), after);
    }
  });
}

Deno.test("withInstructions() replaces its own block and nothing else", () => {
  const first = withInstructions("# Mine\r\nkeep", "old");
  assert.equal(
    withInstructions(`${first}after`, "new\nrule"),
    "# Mine\r\nkeep\r\n\r\n<!-- gatepost:begin -->\r\n\r\nnew\r\nrule\r\n\r\n<!-- gatepost:end -->\r\nafter",
  );
});
