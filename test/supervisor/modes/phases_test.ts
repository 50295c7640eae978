import assert from "node:assert/strict";
import { TEAM_PHASES } from "../../../lib/supervisor/modes/mode.ts";
import { DEFAULT_LIMITS } from "../../../lib/supervisor/config.ts";
import { inPhase } from "../../../lib/supervisor/modes/phases.ts";

const LEGAL = `team-plan>team-prd team-prd>team-exec team-exec>team-verify
  team-verify>team-fix team-verify>complete team-verify>failed
  team-fix>team-exec team-fix>team-verify team-fix>complete team-fix>failed
  team-plan>cancelled team-prd>cancelled team-exec>cancelled team-verify>cancelled team-fix>cancelled
  cancelled>team-plan cancelled>team-exec`.split(/\s+/);

const READY = { mode: "team", plan: "plan.md", tasks: { done: 2, total: 2 }, checkedAt: 0 };
const move = (run, phase) => inPhase({ ...READY, ...run }, phase, DEFAULT_LIMITS, 7);

for (const from of TEAM_PHASES) {
  Deno.test(`inPhase() takes a team from ${from} only where the table allows`, () => {
    for (const to of [...TEAM_PHASES, "qa", "../x"]) {
      const go = () => move({ phase: from }, to);
      if (LEGAL.includes(`${from}>${to}`)) assert.deepEqual([go().phase, go().checkedAt], [to, 7]);
      else assert.throws(go, { code: "mode_phase_refused" }, to);
    }
  });
}

const GUARDS = [
  ["team-exec without a plan", { phase: "team-prd", plan: undefined }, "team-exec", /--plan/],
  ["team-verify with open tasks", { phase: "team-exec", tasks: { done: 1, total: 2 } }, "team-verify", /--tasks/],
  ["team-verify with no tasks", { phase: "team-exec", tasks: { done: 0, total: 0 } }, "team-verify", /--tasks/],
  ["autopilot a skipped phase", { mode: "autopilot", phase: "expansion" }, "execution", /only by: planning/],
];
for (const [name, run, to, cause] of GUARDS) {
  Deno.test(`inPhase() refuses ${name}`, () => assert.throws(() => move(run, to), cause));
}

Deno.test("inPhase() allows three fixes and fails the team at the fourth", () => {
  assert.equal(move({ phase: "team-verify", fixes: 2 }, "team-fix").phase, "team-fix");
  assert.equal(move({ phase: "team-verify", fixes: 3 }, "team-fix").phase, "failed");
});
