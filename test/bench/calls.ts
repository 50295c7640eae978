import assert from "node:assert/strict";
import { hookProbe, medianTimes, ms, payload, peakMemory, printTable, ratio, refusal, silentPass } from "./measure.ts";
import { bashEvent, planProject, readEvent, stagesProject, writeEvent } from "./projects.ts";
import { installPeer, PEER } from "./runtimes.ts";

function callsIn(open, closed, planned) {
  const read = bashEvent("grep -rn version src | sort | head -20");
  const response = { stdout: "src/app.ts:1:export const version = 1;", stderr: "", interrupted: false };
  return [
    { name: "Read", repo: open, event: readEvent(open) },
    { name: "shell read, plain", repo: open, event: read },
    { name: "shell read, fully parsed", repo: closed, event: bashEvent('for f in src/*; do wc -l "$f"; done') },
    { name: "gated write, ten stages", repo: open, event: writeEvent(open) },
    { name: "gated write, one plan", repo: planned, event: writeEvent(planned) },
    { name: "test command", repo: planned, event: bashEvent("npm test 2>&1 | tail -30") },
    { name: "refused write", repo: closed, event: writeEvent(closed), check: refusal("governance_stage_required") },
    { name: "PostToolUse", repo: open, event: { ...read, hook_event_name: "PostToolUse", tool_response: response } },
  ];
}

async function printMemory(columns) {
  const rows = [];
  for (const { runtime, empty, ours } of columns) {
    const floor = await peakMemory(empty);
    if (floor === undefined) return console.log("\nPeak memory was not measured: that needs Linux and GNU time.");
    for (const [{ name }, probe] of ours) {
      const peak = await peakMemory(probe);
      rows.push([runtime.name, name, `${peak.toFixed(1)} MiB`, `${floor.toFixed(1)} MiB`, ratio(peak, floor)]);
    }
  }
  printTable("Peak memory", ["Runtime", "Call", "Gatepost", "Empty", "/ empty"], rows);
}

/** The calls of a usual session, beside an empty program and beside the peer on the same payload. */
export async function benchCalls(runtimes, runs) {
  const peerArgv = await installPeer();
  using open = await stagesProject("01-10");
  using planned = await planProject();
  using closed = await stagesProject("");
  // The peer objects to none of the timed calls, so this shows that it is at work.
  const { stdout } = await open.run(peerArgv, { input: payload(open, bashEvent("git reset --hard")) });
  assert.match(stdout, /"deny"/);

  const calls = callsIn(open, closed, planned);
  const peers = new Map(calls.map((call) => {
    return [call, { repo: call.repo, argv: peerArgv, input: payload(call.repo, call.event), check: silentPass }];
  }));
  const columns = runtimes.map((runtime) => ({
    runtime,
    empty: { repo: open, argv: runtime.empty, input: payload(open, readEvent(open)), check: silentPass },
    ours: new Map(calls.map((call) => [call, hookProbe(runtime, call)])),
  }));
  const probes = [...columns.flatMap(({ empty, ours }) => [empty, ...ours.values()]), ...peers.values()];
  const times = await medianTimes(probes, runs);

  for (const { runtime, empty, ours } of columns) {
    const rows = calls.map((call) => {
      const [own, floor, peer] = [ours.get(call), empty, peers.get(call)].map((probe) => times.get(probe));
      return [call.name, ms(own), ms(floor), ratio(own, floor), ms(peer), ratio(own, peer)];
    });
    printTable(`Time, ${runtime.name}`, ["Call", "Gatepost", "Empty", "/ empty", PEER, "/ peer"], rows);
  }
  await printMemory(columns);
}
