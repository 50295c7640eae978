import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pathWithin, realPath } from "../../lib/core/paths.ts";
import { memoryDisk } from "../harness/disk.ts";
import { Scratch } from "../harness/scratch.ts";

const disk = memoryDisk({
  "/p/src/deep/a.ts": "",
  "/p/docs/file": { link: "../src/deep/a.ts" },
  "/p/docs/dir": { link: "/p/src/deep" },
  "/p/docs/dangling": { link: "../src/new.ts" },
  "/p/loop": { link: "loop" },
  "D:/p/docs/dir": { link: "D:\\p\\src" },
});

for (
  const [behaviour, platform, cwd, path, follow, want] of [
    ["follows a link to a file", "linux", "/p", "docs/file", true, "/p/src/deep/a.ts"],
    ["stops at a final link when told to", "linux", "/p", "docs/file", false, "/p/docs/file"],
    ["follows a final link before a slash", "linux", "/p", "docs/dir/", false, "/p/src/deep"],
    ["follows a dangling link", "linux", "/p", "docs/dangling", true, "/p/src/new.ts"],
    ["climbs from where a link leads", "linux", "/p", "docs/dir/../b.ts", true, "/p/src/b.ts"],
    ["looks again after climbing out of a missing folder", "linux", "/p", "no/../docs/dir/x", true, "/p/src/deep/x"],
    ["ends on a loop", "linux", "/p", "loop", true, "/p/loop"],
    ["keeps a backslash on Linux", "linux", "/p", "a\\b", true, "/p/a\\b"],
    ["reads backslashes and a lower-case drive", "windows", "C:/", "d:\\p\\docs\\..\\a.ts", true, "D:/p/a.ts"],
    ["reads Git Bash's form", "windows", "C:/", "/d/p/docs/dir/a.ts", true, "D:/p/src/a.ts"],
    ["reads the long-path prefix", "windows", "C:/", "\\\\?\\D:\\p\\a.ts", true, "D:/p/a.ts"],
    ["keeps the drive for a rooted path", "windows", "D:/p", "\\other\\a.ts", true, "D:/other/a.ts"],
    ["keeps a network share", "windows", "D:/p", "\\\\host\\share\\..\\a", true, "//host/share/a"],
    ["drops what Windows drops from a name", "windows", "D:/p", "gatepost.yaml. ", true, "D:/p/gatepost.yaml"],
    ["takes a stream for its file", "windows", "D:/p", "gatepost.yaml::$DATA", true, "D:/p/gatepost.yaml"],
  ]
) {
  Deno.test(`realPath() ${behaviour}`, () => assert.equal(realPath({ platform, disk }, cwd, path, follow), want));
}

Deno.test(
  { name: "realPath() agrees with the system on any existing path", ignore: Deno.build.os === "windows" },
  async () => {
    using scratch = new Scratch({ "a/b/c/f": "" });
    Deno.symlinkSync("b/c", scratch.path("a/down"));
    Deno.symlinkSync("../..", scratch.path("a/b/up"));
    let compared = 0;
    const steps = fc.array(fc.constantFrom("a", "b", "c", "down", "up", "..", "."), { maxLength: 5 });
    await fc.assert(
      fc.property(steps, (names) => {
        const path = ["a", ...names].join("/");
        const real = realPath(scratch.machine, scratch.root, path);
        const system = new Deno.Command("sh", {
          args: ["-c", 'cd -P "$1" && pwd -P', "sh", `./${path}`],
          cwd: scratch.root,
        }).outputSync();
        if (!system.success) return;
        compared++;
        assert.equal(real, new TextDecoder().decode(system.stdout).trim());
      }),
      { seed: 1, numRuns: 150 },
    );
    assert.ok(compared > 20);
  },
);

for (
  const [platform, directory, path, want] of [
    ["linux", "/p", "/p", ""],
    ["linux", "/p", "/p/A/b", "A/b"],
    ["linux", "/p", "/project/a", undefined],
    ["linux", "/p", "/P/a", undefined],
    ["linux", "/", "/p/a", "p/a"],
    ["darwin", "/Users/é", "/users/e\u0301/A", "A"],
    ["windows", "D:/P", "D:/p/Src", "Src"],
  ]
) {
  Deno.test(`pathWithin() on ${platform} places ${path} against ${directory}`, () =>
    assert.equal(pathWithin(platform, directory, path), want));
}
