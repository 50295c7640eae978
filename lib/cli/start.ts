import type { Machine } from "../core/machine.ts";
import { runHook } from "../hook/pipeline.ts";
import { HOST_NAMES } from "../hosts/registry.ts";

/** Runs a command line and gives its exit code. The form that hosts call twice for every tool skips the parser. */
export async function start(machine: Machine, argv: readonly string[]): Promise<number> {
  const [wired, name, optIn] = /^hook(?: --host (\w+))?( --opt-in)?$/.exec(argv.join(" ")) ?? [];
  const host = HOST_NAMES.find((known) => known === name);
  if (wired && host === name) return await runHook(machine, host, optIn !== undefined);
  return await (await import("./run.ts")).runCli(machine, argv);
}
