// Gatepost, as if on a terminal, that is killed outright at its KILL_AT-th change to the disk: before a rename, link or
// removal, or halfway through a write. A run that lives prints how many changes it made.
import { resolve } from "pathe";

const [killAt, built] = [Number(Deno.env.get("KILL_AT")), Deno.env.get("BUILT")];
let changes = 0;

function intercept(owner, name, lastAct) {
  const real = owner[name];
  owner[name] = function (...args) {
    if (++changes === killAt) {
      lastAct?.(real.bind(this), ...args);
      Deno.kill(Deno.pid, "SIGKILL");
    }
    return real.apply(this, args);
  };
}

for (const name of ["renameSync", "linkSync", "removeSync"]) intercept(Deno, name);
intercept(Deno.FsFile.prototype, "writeSync", (write, bytes) => write(bytes.subarray(0, bytes.length / 2)));
Deno.stdin.isTerminal = Deno.stdout.isTerminal = () => true;
addEventListener("unload", () => console.error(`changes=${changes}`));

await import(built?.endsWith(".js") ? `file://${resolve(built)}` : "../../main.ts");
