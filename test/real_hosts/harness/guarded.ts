import assert from "node:assert/strict";
import { Agent } from "./agent.ts";

/** Runs `gatepost` as the person would, and gives what it printed. */
export async function succeeds(repo, ...args) {
  const { code, stdout, stderr } = await repo.gatepost(...args);
  assert.equal(code, 0, `gatepost ${args.join(" ")}:\n${stdout}${stderr}`);
  return stdout;
}

/** Installs a host and lets `gatepost init` wire it. The state goes where a user's does. */
export async function guardedAgent(host, repo, workflow) {
  delete repo.env.GATEPOST_STATE_DIR;
  const agent = await Agent.install(host, repo);
  await succeeds(repo, "init", "--host", host.name, "--workflow", workflow);
  return agent;
}
