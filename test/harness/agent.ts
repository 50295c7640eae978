import assert from "node:assert/strict";
import { commandLine } from "../../lib/core/words.ts";
import { GATEPOST } from "./scratch.ts";

/** A small Node project whose real tests pass while `add` adds. */
export const NODE_PROJECT = {
  "package.json": '{ "name": "demo", "version": "1.0.0", "scripts": { "test": "node --test" } }\n',
  "src/add.js": "exports.add = (a, b) => a - b;\n",
  "test/app.test.js":
    'require("node:test")("adds", () => require("node:assert").equal(require("../src/add.js").add(2, 2), 4));\n',
};

export const FIX = "echo 'exports.add = (a, b) => a + b;' > src/add.js";

/** Plays a host: asks the hook, really runs the command if it may, and reports back as Claude Code does. */
export class Agent {
  #calls = 0;

  constructor(repo, session = "s1") {
    this.repo = repo;
    this.session = session;
  }

  #event(hook_event_name, command, more) {
    const payload = { hook_event_name, session_id: this.session, tool_use_id: `call-${this.#calls}`, ...more };
    return this.repo.hook({ tool_name: "Bash", tool_input: { command }, ...payload }, "--host", "claude");
  }

  /** The hook's answer alone. */
  ask(command) {
    this.#calls++;
    return this.#event("PreToolUse", command);
  }

  /** Runs a command that the hook has just been asked about. `told` is the hook's reply to its result. */
  async execute(command) {
    const ran = await this.repo.run(["bash", "-c", `gatepost() { ${commandLine(GATEPOST)} "$@"; }\n${command}`]);
    const output = ran.stdout + ran.stderr;
    const { stdout } = ran.code === 0
      ? await this.#event("PostToolUse", command, { tool_response: { stdout: output, stderr: "", interrupted: false } })
      : await this.#event("PostToolUseFailure", command, { error: `Exit code ${ran.code}\n${output}` });
    return { code: ran.code, output, told: JSON.parse(stdout || "{}") };
  }

  /** Runs a command that must pass the hook and end with `exit`. */
  async run(command, exit = 0) {
    const asked = await this.ask(command);
    assert.deepEqual([asked.code, asked.stdout], [0, ""], `${command}\n${asked.stderr}`);
    const ran = await this.execute(command);
    assert.equal(ran.code, exit, `${command}\n${ran.output}`);
    return ran;
  }

  /** Asks about a command that must be refused with `code`, and gives the reason. */
  async refused(command, code) {
    const { code: exit, refusal, stderr } = await this.ask(command);
    assert.deepEqual([exit, refusal], [2, code], `${command}\n${stderr}`);
    return stderr;
  }
}

/** The arguments of the first `gatepost VERB …` that a message suggests. */
export function suggested(message, verb) {
  const found = new RegExp(`gatepost (${verb}\\b.*)`).exec(message);
  assert.ok(found, `no "gatepost ${verb}" in:\n${message}`);
  return found[1].trim().split(" ");
}
