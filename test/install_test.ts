import assert from "node:assert/strict";
import { sha256 } from "../lib/core/digest.ts";
import { CHECKOUT, Scratch } from "./harness/scratch.ts";

const PROGRAM = "the new program\n";
const SYSTEM = { linux: "linux", darwin: "macos" }[Deno.build.os];
const MACHINE = Deno.build.arch === "aarch64" ? "arm64" : "x64";

function hasPowerShell() {
  try {
    return new Deno.Command("pwsh", { args: ["-Version"] }).outputSync().success;
  } catch {
    return false;
  }
}

const SCRIPTS = [
  { script: "install.sh", shell: ["sh"], name: `gatepost-${SYSTEM}-${MACHINE}`, target: "gatepost", ignore: !SYSTEM },
  {
    script: "install.ps1",
    shell: ["pwsh", "-NoProfile", "-NonInteractive", "-File"],
    name: "gatepost-windows-x64.exe",
    target: "gatepost.exe",
    ignore: !hasPowerShell(),
  },
];

/** Serves `files` as a release on loopback while `use` runs. */
async function withRelease(files, use) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const body = files[new URL(request.url).pathname.replace("/v1/", "")];
    return new Response(body, { status: body === undefined ? 404 : 200 });
  });
  try {
    return await use(`http://127.0.0.1:${server.addr.port}/v1`);
  } finally {
    await server.shutdown();
  }
}

for (const { script, shell, name, target, ignore } of SCRIPTS) {
  const sums = `${"0".repeat(64)}  gatepost-other\n${await sha256(PROGRAM)}  ${name}\n`;
  const good = { SHA256SUMS: sums, [name]: PROGRAM };
  const install = (scratch, path, env) =>
    scratch.run([...shell, path], {
      env: { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off", NO_COLOR: "1", ...env },
    });

  Deno.test(`${script} installs from the address that a release fills in`, { ignore }, async () => {
    using scratch = new Scratch();
    const result = await withRelease(good, (url) => {
      const source = Deno.readTextFileSync(`${CHECKOUT}/.ci/${script}`);
      scratch.write({ [script]: source.replace("release_url=''", `release_url='${url}'`) });
      return install(scratch, scratch.path(script), {});
    });
    assert.equal(result.code, 0, result.stderr);
    assert.equal(scratch.read(`../home/.local/bin/${target}`), PROGRAM);
    assert.match(result.stdout, /is not on PATH/);
    if (script === "install.sh") {
      assert.equal(Deno.statSync(`${scratch.home}/.local/bin/${target}`).mode & 0o777, 0o755);
    }
  });

  const CASES = [
    ["replaces an older copy", good, undefined],
    ["refuses a tampered program", { ...good, [name]: `${PROGRAM}and more` }, /checksum of \S+ does not match/],
    ["refuses a program that has no checksum", { ...good, SHA256SUMS: sums.split("\n")[0] }, /does not list/],
    ["stops when the checksums are missing", { [name]: PROGRAM }, /cannot download \S+SHA256SUMS/],
    ["stops when the program is missing", { SHA256SUMS: sums }, /cannot download \S+gatepost-/],
    ["asks for an address outside a release", undefined, /set GATEPOST_BASE_URL/],
  ];
  for (const [behaviour, files, error] of CASES) {
    Deno.test(`${script} ${behaviour}`, { ignore }, async () => {
      using scratch = new Scratch({ [`my bin/${target}`]: "old" });
      const result = await withRelease(files ?? {}, (url) =>
        install(scratch, `${CHECKOUT}/.ci/${script}`, {
          GATEPOST_BASE_URL: files ? `${url}/` : "",
          GATEPOST_INSTALL_DIR: scratch.path("my bin"),
        }));
      assert.equal(result.code, error ? 1 : 0, result.stderr);
      assert.match(result.stderr, error ?? /^$/);
      assert.equal(scratch.read(`my bin/${target}`), error ? "old" : PROGRAM);
      assert.deepEqual(scratch.machine.disk.list(scratch.path("my bin")).filter((file) => file.startsWith(".")), []);
    });
  }
}
