import assert from "node:assert/strict";
import { callDigest } from "../../lib/effects/call.ts";

const digest = (input) => callDigest("/project", { name: "Bash", input: { command: "git push", ...input } });

for (const key of ["cwd", "dir_path", "workdir", "directory"]) {
  Deno.test(`callDigest() binds an approval to the folder in ${key}`, async () => {
    assert.notEqual(await digest({ [key]: "one" }), await digest({ [key]: "other" }));
  });
}

Deno.test("callDigest() ignores how a command is described and timed", async () => {
  assert.equal(await digest({ description: "Push", timeout: 5 }), await digest({}));
});
