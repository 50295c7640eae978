import type { Machine } from "../core/machine.ts";

/** Gemini CLI runs an agent's commands on a pseudo-terminal, which is then not a person's. */
export function isAgentTerminal({ env }: Machine): boolean {
  return env("GEMINI_CLI") !== undefined;
}
