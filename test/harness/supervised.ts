import { typesOf } from "../../lib/supervisor/hook_types.ts";
import { supervise } from "../../lib/supervisor/supervision.ts";
import { adapterFor } from "../../lib/hosts/adapter.ts";
import { readStore } from "../../lib/project/store.ts";
import { MODE_STORE, sessionStore } from "../../lib/supervisor/stores.ts";
import { Scratch } from "./scratch.ts";

export const MINUTE = 60_000;

/** A project whose one check passes once `src/app.ts` says "fixed". */
export const supervisedFiles = (supervisor = "true", workflow = "checks") => ({
  "gatepost.yaml":
    `workflow: ${workflow}\nchecks:\n  tests: { run: sh t.sh, passed: '(\\d+) ok' }\nsupervisor: ${supervisor}\n`,
  "t.sh": "grep -q fixed src/app.ts && echo 1 ok\n",
  "src/app.ts": "// broken\n",
});

/** Sends events to the supervisor in this process, on a clock that only the test moves. */
export class Supervised {
  now = Date.now();
  host = "claude";

  static async open(supervisor, files = {}) {
    const repo = await Scratch.repo({ ...supervisedFiles(supervisor), ...files });
    return Object.assign(new Supervised(), { repo, project: await repo.project() });
  }

  /** Gives all that was said as `text`. Every type is asked, so that a second answer to one Stop shows. */
  async send(hook_event_name, fields = {}) {
    const payload = { hook_event_name, session_id: "s1", cwd: this.repo.root, ...fields };
    const event = await adapterFor(this.host).normalise(payload, this.project.machine);
    const replies = [];
    for (const { name } of typesOf(event)) {
      replies.push(await supervise(name, event, this.project, this.host, this.now));
    }
    const given = replies.filter(Boolean);
    return {
      kind: given.map(({ kind }) => kind).join("+") || "pass",
      text: given.flatMap(({ reason, context, notice }) => reason ?? context ?? notice).join("\n"),
    };
  }

  prompt(prompt, fields) {
    return this.send("UserPromptSubmit", { prompt, ...fields });
  }

  stop(fields) {
    return this.send("Stop", fields);
  }

  bash(command, fields, event = "PreToolUse") {
    return this.send(event, { tool_name: "Bash", tool_input: { command }, ...fields });
  }

  async modes() {
    return (await readStore(this.project, MODE_STORE)).runs.map(({ mode }) => mode);
  }

  session(id = "s1") {
    return readStore(this.project, sessionStore(id));
  }

  /** A path below the project's `work` folder of state. */
  state(name) {
    return `${this.project.stateDir}/work/${name}`;
  }

  [Symbol.dispose]() {
    this.repo[Symbol.dispose]();
  }
}

/** Every file below a folder, with its text. */
export function filesUnder(folder) {
  return Object.fromEntries([...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    return isDirectory ? Object.entries(filesUnder(path)) : [[path, Deno.readTextFileSync(path)]];
  }));
}
