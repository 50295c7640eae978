import assert from "node:assert/strict";
import { ADVISERS } from "../../../lib/hosts/agents.ts";
import { routeOf } from "../../../lib/supervisor/routing/route.ts";

const PROJECT = { routes: [{ keywords: ["Next.js", "c++"], target: "web-expert" }], default_mode: "ultrawork" };

const CASES = [
  ["add a logout button", "executor"],
  ["fix the typo in the heading", "executor"],
  ["build a complex billing system from scratch", "autopilot"],
  ["implement it with several agents", "team"],
  ["refactor the whole parser autonomously", "deep-executor"],
  ["implement the importer and don’t stop", "ralph"],
  ["why does the login test fail?", "debugger"],
  ["debugging the importer", "debugger"],
  ["the build fails", "build-fixer"],
  ["analyze this dataset", "scientist"],
  ["plan the migration", "planner"],
  ["review the architecture", "architect"],
  ["review this plan", "critic"],
  ["we need consensus on the design", "ralplan"],
  ["find where the database connection is created", "explore"],
  ["look up the Stripe SDK", "dependency-expert"],
  ["search the web for prior art", "external-context"],
  ["review my change", "code-reviewer"],
  ["review this for security", "security-reviewer"],
  ["what is our test strategy", "test-engineer"],
  ["improve the UI/UX", "designer"],
  ["speed up this SQL", "database-expert"],
  ["ask gemini about the layout", "ask_gemini"],
  ["autopilot: debug the crash, with ralph", "ralph"],
  ["debug `ralph` in src/autopilot.ts", "debugger"],
  ["用ｒａｌｐｈ修复", "ralph"],
  ["a simple question: which branch is this, and its address?", "direct"],
  ["debug the next.js crash", "web-expert", PROJECT],
  ["debug the nextxjs crash", "debugger", PROJECT],
  ["review the C++ code", "web-expert", PROJECT],
  ["build the whole shop", "ultrawork", PROJECT],
  ["autopilot the whole Next.js shop", "autopilot", PROJECT],
];
for (const [request, target, config = {}] of CASES) {
  Deno.test(`routeOf() sends "${request}" to ${target}`, () =>
    assert.equal(routeOf(request, config, ADVISERS).target, target));
}
