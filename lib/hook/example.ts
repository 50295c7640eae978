import type { ToolUse } from "../model/event.ts";
import type { Project } from "../model/project.ts";
import { refusalText } from "../model/refusal_text.ts";
import { callIn } from "./call.ts";
import { objectionTo } from "./verdict.ts";

/** The last of these is refused in every project. */
const TRIES = ["echo x > src/app.ts", "git commit -m x", "npm publish", "rm gatepost.yaml"];

/** A refusal that the gate really gives in this project right now. Nothing is run or stored. */
export async function exampleRefusal(project: Project): Promise<{ command: string; text: string } | undefined> {
  const { machine, root: cwd } = project;
  for (const command of TRIES) {
    const tool: ToolUse = { name: "Bash", input: { command }, id: undefined, dialect: "bash" };
    const question = { session: undefined, cwd, tool, call: await callIn(machine, project, cwd, tool), dryRun: true };
    const objection = await objectionTo({ machine, project, search: "any" }, question);
    if (objection) return { command, text: refusalText(objection.refusal, project.language) };
  }
  return undefined;
}
