import { delimiter, resolve } from "pathe";
import { causeOf } from "../lib/core/fault.ts";
import { realPath } from "../lib/core/paths.ts";
import { commandLine } from "../lib/core/words.ts";
import { thisMachine } from "../lib/core/machine.ts";
import { BUNDLE, bundle, MAIN } from "./bundle.ts";
import { compile, EXECUTABLE, EXTENSION } from "./compile.ts";
import { fail, replacing } from "./process.ts";

const machine = thisMachine();
// `deno task` runs in the checkout, and names the folder where the user stood in INIT_CWD.
const cwd = machine.env("INIT_CWD") ?? machine.cwd;
const real = (path: string): string => realPath(machine, cwd, path);

/** A rename leaves hook calls that are under way on the old file, and never shows a new one half a file. */
function install(path: string): Promise<void> {
  return replacing(path, async (temporary) => {
    await Deno.copyFile(EXECUTABLE, temporary);
    // Windows cannot replace a running program, but can move it aside.
    if (machine.platform === "windows" && machine.disk.kind(path) !== "missing") await Deno.rename(path, `${path}.old`);
  });
}

const [directory] = Deno.args;
// With no folder named, `init` would guard Gatepost's own checkout.
if (directory === undefined || directory.startsWith("-")) fail("usage: deno task setup DIR [options of gatepost init]");
if (machine.disk.kind(real(directory)) !== "directory") fail(`${real(directory)} is not a folder`);

await bundle();
await compile(MAIN, BUNDLE, EXECUTABLE);

const folder = resolve(cwd, machine.env("GATEPOST_INSTALL_DIR") ?? `${machine.home}/.local/bin`);
const installed = `${folder}/gatepost${EXTENSION}`;
await install(installed).catch((error) =>
  fail(`cannot install ${installed}: ${causeOf(error)}\nName another folder in GATEPOST_INSTALL_DIR.`)
);
console.error(`Installed ${installed}\n`);

const { code } = await new Deno.Command(installed, { args: ["init", ...Deno.args], cwd }).spawn().status;

if (!(machine.env("PATH") ?? "").split(delimiter).some((entry) => real(entry) === real(folder))) {
  const how = machine.platform === "windows"
    ? "Add it to your account's Path variable."
    : `Add this to your shell's profile:\n  export PATH=${commandLine([folder])}:"$PATH"`;
  console.error(`\n${folder} is not on PATH. Hooks work without it, but you and your agent need \`gatepost\`. ${how}`);
}
Deno.exit(code);
