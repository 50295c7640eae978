import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DEFAULT_LIMITS } from "../../../lib/supervisor/config.ts";
import {
  abandoned,
  active,
  aged,
  halted,
  spawned,
  stopped,
  swept,
  totalsOf,
  waiting,
} from "../../../lib/supervisor/agents/lifecycle.ts";
import { AGENT_STATES, isAtWork, moved } from "../../../lib/supervisor/agents/states.ts";
import { MINUTE } from "../../harness/supervised.ts";

const LEGAL = `SPAWNED>RUNNING RUNNING>WAITING WAITING>RUNNING WAITING>TIMEOUT TIMEOUT>SHUTDOWN RUNNING>IDLE
  IDLE>RUNNING IDLE>SHUTDOWN RUNNING>ERROR ERROR>SHUTDOWN ERROR>ZOMBIE`.split(/\s+/);

for (const state of AGENT_STATES) {
  Deno.test(`moved() leaves ${state} only where the table allows`, () => {
    for (const to of AGENT_STATES) {
      const go = () => moved({ state, since: 0 }, [to], 7);
      if (LEGAL.includes(`${state}>${to}`)) assert.deepEqual(go(), { state: to, since: 7 });
      else assert.throws(go, /Cannot move/, to);
    }
  });
}

const NEW = spawned({ id: "a1", meter: { offset: 0, models: [] } }, 0);
const COST = { type: "excessive_cost", detail: "" };

const SILENCES = [
  [NEW, 5 * MINUTE, "SHUTDOWN", "stale"],
  [active(NEW, 0), 5 * MINUTE, "SHUTDOWN", "stale"],
  [waiting(NEW, 0), 5 * MINUTE, "SHUTDOWN", "stale"],
  [stopped(NEW, undefined, 0), 60 * MINUTE, "SHUTDOWN", "completed"],
  [halted(NEW, COST, 0), 30_000, "ZOMBIE", "failed"],
  [{ ...NEW, id: undefined }, 60 * MINUTE, "SHUTDOWN", "stale"],
];
for (const [agent, limit, state, outcome] of SILENCES) {
  Deno.test(`aged() turns ${agent.state} into ${state} just after ${limit} ms`, () => {
    assert.equal(aged(agent, DEFAULT_LIMITS, limit), agent);
    const later = aged(agent, DEFAULT_LIMITS, limit + 1);
    assert.deepEqual([later.state, later.outcome], [state, outcome]);
  });
}

const ENDINGS = [
  ["no word of success", NEW, undefined, ["IDLE", "completed"]],
  ["success: false", NEW, false, ["SHUTDOWN", "failed"]],
  ["our own halt", halted(NEW, COST, 0), true, ["SHUTDOWN", "failed"]],
  ["having been taken for stale", aged(NEW, DEFAULT_LIMITS, 6 * MINUTE), undefined, ["IDLE", "completed"]],
];
for (const [name, agent, success, want] of ENDINGS) {
  Deno.test(`stopped() infers the outcome after ${name}`, () => {
    const { state, outcome } = stopped(agent, success, 7 * MINUTE);
    assert.deepEqual([state, outcome], want);
  });
}

Deno.test("no order of events needs an illegal step, or outlives its session", async () => {
  const events = [active, waiting, abandoned, (agent, now) => stopped(agent, now % 2 === 0, now)];
  const step = fc.tuple(fc.constantFrom(...events, "halt"), fc.nat(7 * MINUTE));
  const property = fc.property(fc.array(step), (steps) => {
    let [agent, now] = [NEW, 0];
    for (const [event, wait] of steps) {
      agent = aged(agent, DEFAULT_LIMITS, now += wait);
      agent = event !== "halt" ? event(agent, now) : agent.halt ? agent : halted(agent, COST, now);
      assert.equal(isAtWork(agent), agent.outcome === undefined);
    }
    assert.match(abandoned(agent, now).state, /SHUTDOWN|ZOMBIE/);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

Deno.test("swept() lists the newest 100 finished agents and still counts the rest", () => {
  const done = Array.from({ length: 103 }, (_, at) => stopped({ ...NEW, id: `d${at}` }, at > 0, at));
  const session = swept({ agents: [NEW, ...done], dropped: { completed: 0, failed: 0 } }, DEFAULT_LIMITS, 200);
  assert.deepEqual(session.agents.slice(0, 2).map(({ id }) => id), ["a1", "d3"]);
  assert.deepEqual(totalsOf(session), { spawned: 104, completed: 102, failed: 1 });
});
