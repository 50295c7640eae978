import assert from "node:assert/strict";
import { DISK } from "../../lib/core/disk.ts";
import { createFile, renameWithRetries, replaceFile } from "../../lib/core/files.ts";
import { Scratch } from "../harness/scratch.ts";

Deno.test({ name: "replaceFile() keeps permissions and a symlink", ignore: Deno.build.os === "windows" }, () => {
  using scratch = new Scratch({ real: "old" });
  Deno.chmodSync(scratch.path("real"), 0o750);
  Deno.symlinkSync("real", scratch.path("link"));
  replaceFile(scratch.path("link"), "new");
  assert.equal(scratch.read("real"), "new");
  assert.equal(Deno.statSync(scratch.path("real")).mode & 0o777, 0o750);
  assert.deepEqual(scratch.machine.disk.list(scratch.root), ["link", "real"]);
  assert.equal(scratch.machine.disk.kind(scratch.path("link")), "symlink");
});

Deno.test("replaceFile() that fails names the path and leaves nothing behind", () => {
  using scratch = new Scratch({ "folder/kept": "old" });
  assert.throws(() => replaceFile(scratch.path("folder"), "new"), { code: "write_failed", message: /folder/ });
  assert.deepEqual(scratch.machine.disk.list(scratch.root), ["folder"]);
});

Deno.test("createFile() never overwrites", () => {
  using scratch = new Scratch();
  assert.equal(createFile(scratch.path("a/b"), "first"), true);
  assert.equal(createFile(scratch.path("a/b"), "second"), false);
  assert.equal(scratch.read("a/b"), "first");
  assert.deepEqual(scratch.machine.disk.list(scratch.path("a")), ["b"]);
});

Deno.test("DISK.exactText() keeps a BOM, and tells absent from unreadable", () => {
  using scratch = new Scratch({ bom: "\ufeffa", "folder/a": "" });
  Deno.writeFileSync(scratch.path("utf16"), Uint8Array.of(0xff, 0xfe, 0x61, 0));
  assert.equal(DISK.exactText(scratch.path("bom")), "\ufeffa");
  assert.equal(DISK.exactText(scratch.path("bom/below")), undefined);
  assert.throws(() => DISK.exactText(scratch.path("utf16")), { code: "file_not_text" });
  assert.throws(() => DISK.exactText(scratch.path("folder")), { code: "file_unreadable" });
});

for (
  const [text, want] of [["a<1\n2\n3\n4>b<\n5\n>", "a<1\n4>b<\n5\n>"], ["<1>\n2\n>", "<1>\n2\n>"], [
    "a\n<\n1\n2",
    "a\n<\n1\n2",
  ], ["\n<\n1\n", "\n<\n1\n"]]
) {
  Deno.test(`DISK.exactText() skips only the whole lines inside the first span of ${JSON.stringify(text)}`, () => {
    using scratch = new Scratch({ file: text });
    assert.equal(DISK.exactText(scratch.path("file"), ["<", ">"]), want);
  });
}

for (const [os, tries] of [["windows", 3], ["linux", 1]]) {
  Deno.test(`renameWithRetries() on ${os} tries a busy target ${tries} time(s)`, () => {
    let calls = 0;
    const rename = () =>
      renameWithRetries(os, () => {
        if (++calls < 3) throw new Deno.errors.PermissionDenied("in use");
      });
    if (os === "windows") rename();
    else assert.throws(rename, Deno.errors.PermissionDenied);
    assert.equal(calls, tries);
  });
}

Deno.test("replaceFile() sweeps what a killed writer left long ago, and nothing that one may still be writing", () => {
  const [old, fresh] = [0, 1].map(() => `.a.tmp.${crypto.randomUUID()}`);
  using scratch = new Scratch({ [`${old}/.git`]: "half", [`${fresh}/.git`]: "half", ".a.tmp.mine/.git": "" });
  for (const name of [old, ".a.tmp.mine"]) Deno.utimeSync(scratch.path(name), 0, 0);
  replaceFile(scratch.path("a"), "new");
  assert.deepEqual(scratch.machine.disk.list(scratch.root), [fresh, ".a.tmp.mine", "a"]);
});

Deno.test({ name: "createFile() takes a backslash for part of a name", ignore: Deno.build.os === "windows" }, () => {
  using scratch = new Scratch();
  createFile(`${scratch.root}/a\\b/c`, "text");
  assert.deepEqual(scratch.machine.disk.list(scratch.root), ["a\\b"]);
});
