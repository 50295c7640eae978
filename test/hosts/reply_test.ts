import assert from "node:assert/strict";
import { adapterFor } from "../../lib/hosts/adapter.ts";
import { hookCommand } from "../../lib/hosts/commands.ts";
import { fullHost, HOST_NAMES, hostNamed } from "../../lib/hosts/registry.ts";
import { isWiredCommand } from "../../lib/hosts/settings.ts";

const PRE = { kind: "pre-tool", name: "PreToolUse" };
const POST = { kind: "post-tool", name: "PostToolUseFailure" };
const START = { kind: "session-start", name: "SessionStart" };
const PROMPT = { kind: "prompt", name: "UserPromptSubmit" };
const STOP = { kind: "stop", name: "Stop" };
const PERMISSION = { kind: "permission", name: "PermissionRequest" };

const SILENT = { kind: "pass" };
const BOTH = { kind: "pass", context: "C", notice: "N" };
const REFUSE = { kind: "refuse", reason: "R" };
const ASK = { kind: "ask", summary: "R" };
const HOLD = { kind: "hold", reason: "R" };

const BLOCK = { decision: "block", reason: "R" };
const told = (hookEventName) => ({ systemMessage: "N", hookSpecificOutput: { hookEventName, additionalContext: "C" } });
const decided = (permissionDecision) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason: "R" },
});

const CASES = [
  ["blocks by default", undefined, PRE, REFUSE, BLOCK, 2],
  ["blocks a payload that could not be read", "claude", undefined, REFUSE, BLOCK, 2],
  ["blocks on Codex", "codex", PRE, REFUSE, BLOCK, 2],
  ["denies with exit 0 on Codex for Windows", "codex", PRE, REFUSE, decided("deny"), 0, "windows"],
  ["blocks on Kimi", "kimi", PRE, REFUSE, BLOCK, 2],
  ["denies on Gemini CLI", "gemini", PRE, REFUSE, { decision: "deny", reason: "R", systemMessage: "R" }, 2],
  ["denies a permission request", "codex", PERMISSION, REFUSE, {
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "deny", message: "R" } },
  }, 0],
  ["exits 0 when it blocks a prompt", "claude", PROMPT, REFUSE, BLOCK, 0],
  ["asks on Claude Code", "claude", PRE, ASK, decided("ask"), 0],
  ["asks on Gemini CLI", "gemini", PRE, ASK, { decision: "ask", reason: "R", systemMessage: "R" }, 0],
  ["refuses where there is no dialog", "codex", PRE, ASK, BLOCK, 2],
  ["holds on Claude Code", "claude", STOP, HOLD, BLOCK, 0],
  ["holds on Kimi", "kimi", STOP, HOLD, {
    hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "R" },
  }, 0],
  ["holds on Gemini CLI", "gemini", STOP, HOLD, { decision: "deny", reason: "[gatepost] R" }, 0],
  ["tells model and person at the start", undefined, START, BOTH, told("SessionStart"), 0],
  ["echoes the event's name", "claude", POST, BOTH, told("PostToolUseFailure"), 0],
  ["forces no turn on a stop", "claude", STOP, BOTH, { systemMessage: "N" }, 0],
  ["sends no context that Gemini CLI drops", "gemini", PRE, BOTH, { systemMessage: "N" }, 0],
  ["speaks to Kimi on a prompt", "kimi", PROMPT, BOTH, { message: "N\nC" }, 0],
  ["says nothing to Kimi at the start", "kimi", START, BOTH, undefined, 0],
  ["warns of a payload that could not be read", "claude", undefined, BOTH, { systemMessage: "N" }, 0],
  ["gives a generic caller JSON after a tool", undefined, POST, SILENT, {}, 0],
  ["gives a generic caller the context as a message", undefined, POST, { kind: "pass", context: "C" }, {
    ...told(POST.name),
    systemMessage: "C",
  }, 0],
  ["is silent to a generic caller before a tool", undefined, PRE, SILENT, undefined, 0],
];
for (const [behaviour, host, event, reply, answer, exit, platform = "linux"] of CASES) {
  Deno.test(`render() ${behaviour}`, () => {
    const output = adapterFor(host).render(event, reply, platform);
    assert.deepEqual([output.stdout ? JSON.parse(output.stdout) : undefined, output.exit], [answer, exit]);
    if (exit === 2) assert.equal(output.stderr, "R\n");
  });
}

Deno.test("render() is silent on every host when a pass has nothing to say", () => {
  // Cursor takes silence for a failure.
  for (const host of HOST_NAMES.filter((name) => name !== "cursor")) {
    for (const event of [PRE, POST, START, PROMPT, STOP, PERMISSION, undefined]) {
      assert.deepEqual(adapterFor(host).render(event, SILENT, "linux"), { stdout: "", stderr: "", exit: 0 });
    }
  }
});

Deno.test("render() writes ASCII on Windows", () => {
  const { stdout } = adapterFor("codex").render(PRE, { kind: "refuse", reason: '⛔ "拦截"' }, "windows");
  assert.match(stdout, /^[ -~]+\n$/);
  assert.equal(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason, '⛔ "拦截"');
});

Deno.test("adapterFor() says which hosts ask, and which deliver context after a tool", () => {
  const hosts = [undefined, "claude", "codex", "kimi", "gemini"];
  assert.deepEqual(hosts.filter((host) => adapterFor(host).asks), ["claude", "gemini"]);
  assert.deepEqual(hosts.filter((host) => !adapterFor(host).delivers("post-tool")), ["kimi"]);
});

const QUOTING = [
  ["linux", "codex", "/opt/bin/gatepost", "/opt/bin/gatepost"],
  ["darwin", "kimi", "/Users/A B/$x/gatepost", "'/Users/A B/$x/gatepost'"],
  ["windows", "claude", "C:/Users/A B/gatepost.exe", "'C:/Users/A B/gatepost.exe'"],
  ["windows", "codex", "C:/Users/O'B $x/gatepost.exe", "& 'C:/Users/O''B $x/gatepost.exe'"],
  ["windows", "gemini", "C:/bin/gatepost.exe", "& C:/bin/gatepost.exe"],
  ["windows", "kimi", "C:/Users/A&B/gatepost.exe", '"C:\\Users\\A&B\\gatepost.exe"'],
];
for (const [platform, host, program, quoted] of QUOTING) {
  Deno.test(`hookCommand() quotes for ${host} on ${platform}`, async () => {
    const command = hookCommand({ platform, command: [program] }, await fullHost(hostNamed(host)));
    assert.equal(command, `${quoted} hook --host ${host} --opt-in`);
    assert.ok(isWiredCommand(command));
  });
}
