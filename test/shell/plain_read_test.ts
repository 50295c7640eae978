import assert from "node:assert/strict";
import * as fc from "fast-check";
import { withoutDevices } from "../../lib/effects/call.ts";
import { DEFAULT_CONFIG } from "../../lib/project/config.ts";
import { analyseCommand } from "../../lib/shell/analyse.ts";
import { isPlainRead } from "../../lib/shell/plain_read.ts";
import { Scratch } from "../harness/scratch.ts";

for (
  const [plain, other] of [
    ["grep -rn 'a > b' src/*.ts | sort -u | head -20", "grep -rn a > b"],
    ['cd src && rg -n "a\\|b" -g "*.ts" 2>/dev/null; ls', 'rg -n "$(id)"'],
    ["sed -n '1,80p' a.ts", "sed -n '1,80p w b' a.ts"],
    ["sed -n 1p a.ts", "sed -n 1p a.ts -i"],
    ["git diff --stat 2>&1", "git diff --output=a"],
    ["sort -r a", "sort '-'o a"],
    ["rg x '*'", "rg x *"],
    ["ls 2>/dev/null", "ls 2>/dev/null.txt"],
    ["ls && ls", "ls & rm a"],
    ["echo 'a'", "echo 'a'\nrm a"],
  ]
) {
  Deno.test(`isPlainRead() takes ${JSON.stringify(plain)}, and not ${JSON.stringify(other)}`, () =>
    assert.deepEqual([isPlainRead(plain, []), isPlainRead(other, [])], [true, false]));
}

Deno.test("isPlainRead() leaves alone a program that the project gives another meaning", () =>
  assert.equal(isPlainRead("ls | git status", ["git status"]), false));

Deno.test("isPlainRead() passes nothing that the full analysis would not", async () => {
  using repo = await Scratch.repo();
  const { machine, root } = repo;
  const context = { machine, root, cwd: root, dialect: "bash", commands: DEFAULT_CONFIG.commands, deadline: Infinity };
  const program = fc.constantFrom(
    ..."cat ls cd echo jq rg sort rm".split(" "),
    "sed -n",
    "sed -n 1p",
    "git",
    "git log",
    "git diff",
  );
  const piece = fc.constantFrom(
    ..."a src/app.ts 1p 2 -n -i -o -e -u -- --pre --output=a - * ~ = ' \" 'a;b' \"a\\|b\" '' \\ $x > < & ( # 2>&1 2>/dev/null"
      .split(" "),
  );
  const word = fc.array(piece, { minLength: 1, maxLength: 2 }).map((pieces) => pieces.join(""));
  const simple = fc.tuple(program, fc.array(word, { maxLength: 3 })).map((words) => words.flat().join(" "));
  const joined = fc.tuple(simple, fc.constantFrom("|", " && ", ";", "&", "||", "|&", ";;"), simple).map((parts) =>
    parts.join("")
  );
  const commands = (await fc.sample(fc.oneof(simple, joined), { seed: 1, numRuns: 8000 })).filter((command) =>
    isPlainRead(command, [])
  );
  assert.ok(commands.length > 500);
  for (const command of commands) {
    const { effects } = await analyseCommand(command, {
      ...context,
      gitAlias: () => undefined,
      patchPaths: () => undefined,
    });
    assert.deepEqual(withoutDevices(machine, effects), [], command);
  }
});
