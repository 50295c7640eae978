import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DISK } from "../../lib/core/disk.ts";
import { adapterFor } from "../../lib/hosts/adapter.ts";
import { CHECKOUT } from "../harness/scratch.ts";

const machine = { platform: "linux", cwd: "/here" };
const captured = (name) => JSON.parse(Deno.readTextFileSync(`${CHECKOUT}/fixtures/hosts/${name}.json`));
const normalise = (host, payload, platform = "linux") => adapterFor(host).normalise(payload, { ...machine, platform });

function assertHas(actual, wanted, where) {
  for (const [key, value] of Object.entries(wanted)) {
    if (value?.constructor === Object) assertHas(actual[key], value, `${where}.${key}`);
    else assert.deepEqual(actual[key], value, `${where}.${key}`);
  }
}

const ended = (status) => ({ kind: "post-tool", result: { status, exitCode: undefined } });

/** By file name; the first row that matches says what the payload is. */
const KINDS = [
  [/^(pre-compact|pre-compress)/, { kind: "pre-compact" }],
  [/^(post-compact|post-tool-batch|config-change|cwd-changed|interrupt|notification|permission-result)/, {
    kind: "other",
  }],
  [/^(task|turn)-started/, { kind: "other" }],
  [/^(prompt-from-(background|monitor|subagent)|user-prompt-submit-subagent)/, { kind: "prompt", notification: true }],
  [/^(prompt|user-prompt-submit|before-agent)/, { kind: "prompt", notification: false }],
  [/^(stop-hook-active|stop-after-block|after-agent-hook-active)/, { kind: "stop", backgroundWork: false }],
  [/^stop-with-background/, { kind: "stop", backgroundWork: true }],
  [/^(stop|after-agent)/, { kind: "stop", backgroundWork: false, userRequested: false, reasons: [] }],
  [/^(pre|before)-/, { kind: "pre-tool" }],
  [/^(post|after|failure)-.*(background(ed)?|timeout|cancelled|async)$/, ended("unfinished")],
  [/^after-shell-exit-0/, ended("finished")],
  [/^(failure-|post-tool-use-failure|after-.*error|after-shell-(exit|grep|long|signal))/, ended("failed")],
  [/^(post|after)-/, ended("finished")],
  [/^permission-request/, { kind: "permission" }],
  ...["session-start", "session-end", "subagent-start", "subagent-stop", "setup"].map((
    kind,
  ) => [new RegExp(`^${kind}`), { kind }]),
];

/** The hosts whose payloads have the common fields as they come. */
const PLAIN = ["claude", "codex", "kimi", "gemini"];

for (const host of PLAIN) {
  Deno.test(`normalise() gives each captured payload of ${host} its event`, async () => {
    const names = DISK.list(`${CHECKOUT}/fixtures/hosts/${host}`).map((file) => file.replace(".json", ""));
    assert.ok(names.length > 40);
    for (const name of names) {
      const payload = captured(`${host}/${name}`);
      const event = await normalise(host, payload);
      assertHas(event, KINDS.find(([pattern]) => pattern.test(name))[1], name);
      const { hook_event_name, session_id, cwd, tool_name, tool_input, tool_use_id, tool_call_id } = payload;
      assertHas(event, { name: hook_event_name, session: session_id, cwd, absent: [] }, name);
      if (!event.tool) continue;
      const { plan: _, ...tool } = event.tool;
      assert.deepEqual(tool, {
        name: tool_name,
        input: tool_input,
        id: tool_use_id ?? tool_call_id,
        dialect: "bash",
      }, name);
    }
  });
}

const DETAILS = [
  ["claude/post-bash-exit-0", { result: { output: "out\nerr" }, agent: undefined }],
  ["claude/failure-bash-exit-1", { result: { output: "Exit code 1\nout\nerr" } }],
  ["claude/post-mcp", { result: { output: "echo:hi", raw: [{ type: "text", text: "echo:hi" }] } }],
  ["claude/pre-bash-in-subagent", { agent: { id: "abb5e6849654d9cf0", type: "general-purpose" } }],
  ["claude/subagent-stop-from-compaction", { agent: { type: undefined }, output: "done", success: undefined }],
  ["claude/session-start-compact", { source: "compact" }],
  ["claude/session-end", { reason: "prompt_input_exit" }],
  ["claude/setup", { trigger: "init" }],
  ["codex/pre-tool-use-bash-ephemeral-bypass", { transcript: undefined }],
  ["codex/pre-tool-use-bash-workdir", { cwd: "/project/sub" }],
  ["codex/post-tool-use-mcp", { result: { output: "echo:hi" } }],
  ["codex/stop-after-block", { lastMessage: "two" }],
  ["gemini/after-shell-exit-1", { result: { output: "out\nerr" } }],
  ["gemini/after-shell-exit-0-output-says-9", { result: { output: "x\nExit Code: 9" } }],
  ["gemini/after-shell-exit-7-output-says-0", { result: { output: "Exit Code: 0" } }],
  ["gemini/after-shell-interactive", { result: { output: "" } }],
  ["gemini/after-mcp", { result: { output: "echo:hi" } }],
  ["gemini/after-agent", { lastMessage: "done" }],
  ["gemini/before-agent-with-session-context", { prompt: "go" }],
  ["kimi/user-prompt-submit", { prompt: "Run the tests" }],
  ["kimi/post-tool-use-failure-bash-exit-1", { result: { output: "out\nerr\nCommand failed with exit code: 1." } }],
  ["kimi/permission-request", { agent: undefined }],
  ["kimi/subagent-start", { agent: { id: undefined, type: "coder" }, prompt: "SUBAGENT write a file" }],
];
for (const [name, wanted] of DETAILS) {
  Deno.test(`normalise() reads the details of ${name}`, async () =>
    assertHas(await normalise(name.split("/")[0], captured(name)), wanted, name));
}

const post = (fields) => ({ hook_event_name: "PostToolUse", tool_name: "Bash", ...fields });
const failure = (fields) => post({ hook_event_name: "PostToolUseFailure", ...fields });

const GENERIC = [
  ["takes a bare tool call for a PreToolUse", { tool_name: "Write", tool_input: { file_path: "a" } }, {
    kind: "pre-tool",
    session: "default",
    cwd: "/here",
    absent: ["session_id", "cwd"],
  }],
  ["takes a bare tool result for a PostToolUse", { tool_name: "Shell", tool_output: "ok" }, { kind: "post-tool" }],
  ["has no use for an empty object", {}, { kind: "other" }],
  ["has no use for an event named like a member of Object", { hook_event_name: "constructor" }, { kind: "other" }],
  ["notes a missing tool name", { hook_event_name: "PermissionRequest", session_id: "s", cwd: "/p" }, {
    absent: ["tool_name"],
    tool: { name: "" },
  }],
  ["drops a malformed tool_input", { tool_name: "Bash", tool_input: ["ls"] }, {
    kind: "pre-tool",
    tool: { input: undefined },
  }],
  ["survives wrongly typed fields", { tool_name: "Bash", session_id: 7, cwd: {}, tool_use_id: [] }, {
    kind: "pre-tool",
    session: "default",
    tool: { id: undefined },
  }],
  ["reads camel case", {
    hookEventName: "PreToolUse",
    sessionId: "s",
    directory: "/p",
    toolName: "Bash",
    toolInput: { command: "ls" },
  }, { session: "s", cwd: "/p", tool: { name: "Bash", input: { command: "ls" } } }],
  ["prefers snake case", { sessionId: "b", session_id: "a", conversation_id: "c" }, { session: "a" }],
  ["falls back to conversation_id", { session_id: "", conversation_id: "c" }, { session: "c" }],
  ["reads an explicit exit code", post({ tool_response: { exit_code: 0, output: "a", stdout: "b", stderr: "c" } }), {
    result: { status: "finished", exitCode: 0, output: "a\nb\nc" },
  }],
  ["takes no exit code from a string", post({ tool_result: { exit_code: "0" } }), { result: { exitCode: undefined } }],
  ["takes the first result that is present", post({ tool_result: "first", tool_output: "second" }), {
    result: { output: "first" },
  }],
  ["sees an MCP error", post({ tool_response: { content: [], isError: true } }), { result: { status: "failed" } }],
  ["does not call an interrupt a failure", failure({ error: "x", is_interrupt: true }), {
    result: { status: "unfinished" },
  }],
  ["does not call our own refusal a failure", failure({ error: { message: "no\n[gatepost] code=x_y\n" } }), {
    result: { status: "unfinished" },
  }],
  ["calls a run that printed a refusal a failure", failure({ error: "Exit code 1\n[gatepost] code=x_y" }), {
    result: { status: "failed" },
  }],
  ["reads a prompt from a message", { hook_event_name: "UserPromptSubmit", message: { content: "hi" } }, {
    prompt: "hi",
  }],
  ["reads a prompt from parts", {
    hook_event_name: "UserPromptSubmit",
    parts: [{ type: "text", text: "a" }, { type: "image" }, { type: "text", text: "b" }],
  }, { prompt: "a\nb" }],
  ["reads why an agent stopped", {
    hook_event_name: "Stop",
    stopReason: "abort",
    endTurnReason: "max_tokens",
    userRequested: true,
  }, { reasons: ["abort", "max_tokens"], userRequested: true }],
];
for (const [behaviour, payload, wanted] of GENERIC) {
  Deno.test(`normalise() ${behaviour}`, async () => assertHas(await normalise(undefined, payload), wanted, "event"));
}

Deno.test("normalise() drops fields that are not listed", async () => {
  assert.doesNotMatch(
    JSON.stringify(await normalise("claude", { ...captured("claude/pre-bash"), extra: "leak" })),
    /leak|bypass/,
  );
});

Deno.test("normalise() knows the prompt that Gemini CLI makes of our hold", async () => {
  const { stdout } = adapterFor("gemini").render({ kind: "stop" }, { kind: "hold", reason: "ralph: go on" }, "linux");
  const payload = { ...captured("gemini/before-agent-from-stop-block"), prompt: JSON.parse(stdout).reason };
  assert.equal((await normalise("gemini", payload)).notification, true);
});

Deno.test("normalise() gives each host's dialect and a portable directory on Windows", async () => {
  const events = await Promise.all(
    PLAIN.map((host) => normalise(host, { tool_name: "Bash", cwd: "d:\\p q" }, "windows")),
  );
  assert.deepEqual(events.map(({ tool }) => tool.dialect), ["bash", "powershell", "bash", "powershell"]);
  assert.equal(events[0].cwd, "D:/p q");
  assert.equal((await normalise("claude", { tool_name: "PowerShell" })).tool.dialect, "powershell");
});

Deno.test("normalise() never throws, whatever a field holds", async () => {
  const payloads = ["claude/stop", "claude/failure-mcp", "gemini/after-shell-exit-1", "kimi/user-prompt-submit"].map(
    captured,
  );
  const spoilt = fc.constantFrom(...payloads).chain((payload) =>
    fc.dictionary(fc.constantFrom(...Object.keys(payload)), fc.jsonValue()).map((odd) => ({ ...payload, ...odd }))
  );
  await fc.assert(
    fc.asyncProperty(spoilt, async (payload) => typeof (await normalise(undefined, payload)).session === "string"),
    {
      seed: 1,
      numRuns: 300,
    },
  );
});

const SHOWN = "# Plan\n\n1. Edit a.txt\n";
const PLANS = [
  ["pre-exit-plan-mode", {}, SHOWN],
  ["post-exit-plan-mode-accepted", {}, { text: SHOWN, edited: false }],
  ["post-exit-plan-mode-edited", {}, { text: `${SHOWN}2. Added by the person\n`, edited: true }],
  ["post-exit-plan-mode-no-plan", {}, undefined],
  ["post-exit-plan-mode-accepted", { tool_name: "mcp__x__ExitPlanMode" }, undefined],
  ["post-exit-plan-mode-accepted", { tool_response: { plan: SHOWN, isAgent: true } }, undefined],
  ["post-exit-plan-mode-accepted", { hook_event_name: "PostToolUseFailure" }, undefined],
];
Deno.test("normalise() gives the plan that Claude Code's dialog shows, and the one that was accepted in it", () => {
  for (const [name, changed, wanted] of PLANS) {
    const payload = { ...captured(`claude/${name}`), ...changed };
    const planOf = ({ tool, result }) => result ? result.plan : tool.plan;
    assert.deepEqual(planOf(normalise("claude", payload)), wanted, name);
    assert.equal(planOf(normalise(undefined, payload)), undefined, name);
  }
});

Deno.test("normalise() drops a key that the host's tool ignores, and keeps the one that it obeys", () => {
  const inputOf = (host, tool_name, tool_input) => normalise(host, { tool_name, tool_input }).tool.input;
  const both = { cwd: "a", dir_path: "b" };
  assert.deepEqual(inputOf("gemini", "run_shell_command", both), { dir_path: "b" });
  assert.deepEqual(inputOf("kimi", "Bash", both), { cwd: "a" });
  const edit = { old_string: "a", new_string: "b" };
  assert.deepEqual(inputOf("gemini", "replace", { ...edit, content: "" }), edit);
  assert.deepEqual(inputOf("kimi", "Edit", { ...edit, content: "" }), edit);
});
