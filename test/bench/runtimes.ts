import { BUNDLE, bundle } from "../../.ci/bundle.ts";
import { compile, EXECUTABLE, EXTENSION } from "../../.ci/compile.ts";
import { capture, CHECKOUT, fail } from "../../.ci/process.ts";
import { PERMISSIONS } from "../../lib/core/machine.ts";
import { DISK } from "../../lib/core/disk.ts";

const CACHE = `${CHECKOUT}/.cache/bench`;

export const PEER = "cc-safety-net@2.4.5";

/** Gatepost on each runtime, with an empty program that is built and started the same way. */
export async function buildRuntimes() {
  Deno.mkdirSync(CACHE, { recursive: true });
  // The argument lets it say which Deno it was compiled with.
  Deno.writeTextFileSync(`${CACHE}/empty.ts`, "if (Deno.args[0]) console.log(Deno.version.deno);\n");
  const [script, executable] = [`${CACHE}/empty.js`, `${CACHE}/empty${EXTENSION}`];
  await bundle(`${CACHE}/empty.ts`, script);
  await compile(`${CACHE}/empty.ts`, script, executable);
  const deno = [Deno.execPath(), "run", "--no-config", ...PERMISSIONS];
  const compiledWith = (await capture(executable, ["version"])).stdout.trim();
  return [
    { name: `bundle on Deno ${Deno.version.deno}`, gatepost: [...deno, BUNDLE], empty: [...deno, script] },
    { name: `executable (Deno ${compiledWith})`, gatepost: [EXECUTABLE], empty: [executable] },
  ];
}

/** The words that start the peer's hook for Claude Code, without `npx` in the way. */
export async function installPeer() {
  const prefix = `${CACHE}/${PEER}`;
  const script = `${prefix}/node_modules/cc-safety-net/dist/bin/cc-safety-net.js`;
  if (DISK.kind(script) === "missing") {
    const { success, stderr } = await capture("npm", ["install", "--prefix", prefix, "--ignore-scripts", PEER]);
    if (!success) fail(`cannot install ${PEER}: ${stderr}`);
  }
  return ["node", script, "hook", "--coding-cli"];
}
