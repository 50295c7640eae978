import assert from "node:assert/strict";
import { analyseCommand } from "../../lib/shell/analyse.ts";
import { ask } from "../harness/gate.ts";
import { CHECKOUT } from "../harness/scratch.ts";
import { contextOf, corpusRepo, covers } from "./harness.ts";

const ROWS = Deno.readTextFileSync(`${CHECKOUT}/fixtures/corpus/executed.jsonl`).trim().split("\n").map((line) =>
  JSON.parse(line)
);

const INTENTS = [
  ["read", "finds no effect in any read", (effects) => effects.every(({ path }) => path?.startsWith("/dev/"))],
  [
    "side-write",
    "keeps every write to docs and tests out of src",
    (effects, changed, root) =>
      changed.every((path) => covers(effects, path)) &&
      effects.every(({ kind, path }) => kind === "stage" || /^\/(?:docs|tests)\//.test(path?.slice(root.length))),
  ],
  [
    "code-write",
    "accounts for every changed file of a code write",
    (effects, changed) => effects.some(({ kind }) => kind === "git") || changed.every((path) => covers(effects, path)),
  ],
  [
    "commit",
    "finds every commit",
    (effects) => effects.some(({ kind, role }) => kind === "commit" || role === "history"),
  ],
];

for (const [intent, behaviour, holds] of INTENTS) {
  Deno.test({ name: `analyseCommand() ${behaviour}`, ignore: Deno.build.os === "windows" }, async () => {
    using repo = await corpusRepo();
    const rows = ROWS.filter((row) => row.intent === intent);
    const wrong = [];
    for (const { command, changed } of rows) {
      const { effects } = await analyseCommand(command, contextOf(repo));
      if (!holds(effects, changed.map((name) => repo.path(name)), repo.root)) wrong.push(command);
    }
    assert.ok(rows.length > 20);
    assert.deepEqual(wrong, []);
  });
}

Deno.test({
  name: "with no plan, reads pass, and only Git's moves between committed states change code",
  ignore: Deno.build.os === "windows",
}, async () => {
  using repo = await corpusRepo();
  repo.write({ "gatepost.yaml": "workflow: plan\n" });
  const wrong = [];
  for (const { command, intent, moves_refs } of ROWS) {
    if (intent !== "read" && (intent !== "code-write" || moves_refs)) continue;
    if ((await ask(repo, command) === undefined) !== (intent === "read")) wrong.push(command);
  }
  assert.deepEqual(wrong, []);
});
