import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { fail } from "../../.ci/process.ts";
import { causeOf } from "../../lib/core/fault.ts";
import { benchCalls } from "./calls.ts";
import { benchMix } from "./mix.ts";
import { buildRuntimes } from "./runtimes.ts";
import { benchScale } from "./scale.ts";

function readOptions() {
  try {
    const options = { scale: { type: "boolean" }, runs: { type: "string", default: "40" } };
    const { scale, runs } = parseArgs({ args: Deno.args, options }).values;
    if (!/^[1-9]\d*$/.test(runs)) throw new Error("--runs takes a positive whole number");
    return { scale, runs: Number(runs) };
  } catch (error) {
    fail(`${causeOf(error)}\nusage: deno task bench [--scale] [--runs N]`);
  }
}

const { scale, runs } = readOptions();
const runtimes = await buildRuntimes();
console.log(`${Deno.build.target}, ${cpus().length} x ${cpus()[0].model}, load ${Deno.loadavg()[0].toFixed(1)}`);
console.log(`Whole-process times: medians of ${runs} interleaved runs.`);
await (scale ? benchScale : benchCalls)(runtimes, runs);
if (!scale) await benchMix(runtimes, runs);
