import { start } from "./lib/cli/start.ts";
import { thisMachine } from "./lib/state/machine.ts";

Deno.exit(await start(thisMachine(), Deno.args));
