import { relative } from "pathe";
import { capture, CHECKOUT, fail, replacing } from "./process.ts";

export const MAIN = `${CHECKOUT}/main.ts`;
export const BUNDLE = `${CHECKOUT}/dist/gatepost.js`;

export async function deno(...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await capture(Deno.execPath(), args);
  return success ? stdout : fail(`deno ${args[0]} failed:\n${stderr}`);
}

/** Writes `entry` and all that it imports as one minified script. */
export async function bundle(entry: string = MAIN, output: string = BUNDLE): Promise<void> {
  await replacing(output, async (temporary) => {
    await deno("bundle", "--quiet", "--minify", "--output", temporary, entry);
    // An import that survives bundling is hoisted, and a `node:` one costs every hook call 10 ms or more.
    const graph: { roots: string[]; modules: { specifier: string }[] } = JSON.parse(
      await deno("info", "--json", "--no-config", temporary),
    );
    const left = graph.modules.map(({ specifier }) => specifier).filter((name) => !graph.roots.includes(name));
    if (left.length > 0) fail(`the bundle must import nothing, but imports ${left.join(", ")}`);
  });
  console.error(`Bundled ${relative(CHECKOUT, output)} (${Math.round(Deno.statSync(output).size / 1024)} KiB)`);
}

if (import.meta.main) await bundle();
