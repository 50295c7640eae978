import assert from "node:assert/strict";
import { adapterFor } from "../../lib/hosts/adapter.ts";
import { COMMON_FIELDS, HOOK_TYPES, typesOf } from "../../lib/supervisor/hook_types.ts";

const EVENTS = [
  ["UserPromptSubmit", ["keyword-detector"]],
  ["Stop", ["ralph", "autopilot", "persistent-mode", "stop-continuation"]],
  ["SessionStart", ["session-start"]],
  ["SessionEnd", ["session-end"]],
  ["PreToolUse", ["pre-tool-use"]],
  ["PostToolUseFailure", ["post-tool-use"]],
  ["SubagentStart", ["subagent-start"]],
  ["SubagentStop", ["subagent-stop"]],
  ["PreCompact", ["pre-compact"]],
  ["Setup", ["setup-init"], "init"],
  ["Setup", ["setup-maintenance"], "maintenance"],
  ["PermissionRequest", ["permission-request"]],
  ["Notification", []],
];

for (const [hook_event_name, names, trigger] of EVENTS) {
  Deno.test(`typesOf() sends ${hook_event_name} to [${names}], whose allowlists name just its fields`, async () => {
    const event = await adapterFor("claude").normalise({ hook_event_name, trigger }, { platform: "linux", cwd: "/p" });
    const types = typesOf(event);
    assert.deepEqual(types.map(({ name }) => name), names);
    for (const { fields } of types) assert.deepEqual(Object.keys(event).sort(), [...COMMON_FIELDS, ...fields].sort());
  });
}

Deno.test("every one of the 15 hook types is reached by an event", () => {
  assert.equal(HOOK_TYPES.length, 15);
  assert.deepEqual(EVENTS.flatMap(([, names]) => names), HOOK_TYPES.map(({ name }) => name));
});
