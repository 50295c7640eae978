import assert from "node:assert/strict";
import { runnable } from "../../lib/hook/pipeline.ts";
import { memoryDisk } from "../harness/disk.ts";

const REASON = "ERROR: gatepost check failed.\nFix: Run: gatepost status\n[gatepost] code=x";

for (
  const [behaviour, program, PATH, shown] of [
    ["keeps the name of a program that is on PATH", "/bin/gatepost", "/usr/bin:/bin", "gatepost"],
    ["gives the path of one that is not", "/bin/gatepost", "/usr/bin", "/bin/gatepost"],
    ["quotes that path", "/my $& tools/gatepost", "", "'/my $& tools/gatepost'"],
  ]
) {
  Deno.test(`runnable() ${behaviour}`, async () => {
    const machine = { platform: "linux", command: [program], env: () => PATH, disk: memoryDisk({ [program]: "" }) };
    const { reason } = await runnable(machine, { kind: "refuse", reason: REASON });
    assert.deepEqual(reason.split("\n").slice(1), [`Fix: Run: ${shown} status`, "[gatepost] code=x"]);
  });
}
