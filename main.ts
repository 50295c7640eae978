import { thisMachine } from "./lib/state/machine.ts";

const { runCli } = await import("./lib/cli/run.ts");
Deno.exit(await runCli(thisMachine(), Deno.args));
