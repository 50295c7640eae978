import assert from "node:assert/strict";
import { callIn } from "../../lib/effects/call.ts";
import { decide } from "../../lib/policy/decide.ts";
import { findProject } from "../../lib/project/project.ts";

/** Asks the gate in this process. `use` is a shell command or `[tool, input]`. Gives the refusal, if any. */
export async function ask(scratch, use, { cwd = ".", session = "s1", machine = scratch.machine } = {}) {
  const [name, input] = typeof use === "string" ? ["Bash", { command: use }] : use;
  const tool = { name, input, dialect: "bash" };
  const here = scratch.path(cwd);
  const project = await findProject(machine, here);
  const call = await callIn(machine, project, here, tool);
  return (await decide({ machine, project, search: "any" }, { session, cwd: here, tool, call, dryRun: true }))
    ?.refusal;
}

/** Holds each `[use, code]` row to its verdict, where no code means a pass, and reports all that differ at once. */
export async function assertVerdicts(scratch, rows, options) {
  const wrong = [];
  for (const [use, want] of rows) {
    const got = (await ask(scratch, use, options))?.code;
    if (got !== want) wrong.push(`${JSON.stringify(use)}: ${got ?? "pass"}, not ${want ?? "pass"}`);
  }
  assert.ok(wrong.length === 0, wrong.join("\n"));
}

export const write = (file_path, content = "x\n") => ["Write", { file_path, content }];
export const edit = (file_path, old_string, new_string) => ["Edit", { file_path, old_string, new_string }];
export const patch = (
  ...lines
) => ["apply_patch", { command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") }];
