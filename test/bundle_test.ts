import assert from "node:assert/strict";
import { copyCheckout } from "./harness/checkout.ts";
import { Scratch } from "./harness/scratch.ts";

Deno.test("bundle refuses a node: import, but not a text that looks like one", async () => {
  using scratch = new Scratch();
  const task = copyCheckout(scratch);

  scratch.write({ "../clone/main.ts": 'if (Deno.args[0]) await import("node:fs");\n' });
  const refused = await task("bundle");
  assert.match(refused.stderr, /but imports node:fs/);
  assert.deepEqual([refused.code, scratch.machine.disk.list(scratch.path("../clone/dist"))], [1, []]);

  scratch.write({ "../clone/main.ts": "console.log('import \"node:fs\"');\n" });
  assert.equal((await task("bundle")).code, 0);
  assert.match(scratch.read("../clone/dist/gatepost.js"), /node:fs/);
});
