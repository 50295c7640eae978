import assert from "node:assert/strict";
import { DISK } from "../../lib/core/disk.ts";
import { adapterFor } from "../../lib/hosts/adapter.ts";
import { namesIn, siteOf } from "../../lib/hosts/host.ts";
import { fullHost, HOSTS, toolNamed } from "../../lib/hosts/registry.ts";
import { CHECKOUT, Scratch } from "../harness/scratch.ts";

const machine = { platform: "linux", cwd: "/here" };

/** The keys under which the gate looks for what each kind of tool acts on. */
const TARGETS = {
  command: ["command"],
  file: ["file_path", "path", "notebook_path"],
  patch: ["command", "input", "patch"],
};

Deno.test("the registry lists every folder of lib/hosts", () => {
  const folders = DISK.list(`${CHECKOUT}/lib/hosts`).filter((name) => !name.endsWith(".ts"));
  assert.deepEqual(HOSTS.map(({ name }) => name).sort(), folders);
});

for (const host of HOSTS) {
  const { name } = host;
  const adapter = adapterFor(name);
  const { events } = await fullHost(host);

  Deno.test(`${name}: its tools' names mean the same on every host`, () => {
    for (const [kind, names] of Object.entries(host.tools)) {
      const wanted = kind === "powershell"
        ? { kind: "command", dialect: kind }
        : { kind: kind.replace("plan", "read") };
      for (const tool of namesIn(names)) assert.deepEqual(toolNamed(tool), wanted, tool);
    }
  });

  Deno.test(`${name}: every wired event is understood, and the first comes before a tool`, () => {
    const kinds = events.map(({ event }) => adapter.normalise({ hook_event_name: event }, machine).kind);
    assert.equal(kinds[0], "pre-tool");
    assert.ok(!kinds.includes("other"), kinds.join());
  });

  Deno.test(`${name}: its sample calls name what they run or write`, () => {
    const folder = `${CHECKOUT}/fixtures/hosts/${name}`;
    const calls = DISK.list(folder).map((file) => JSON.parse(Deno.readTextFileSync(`${folder}/${file}`)))
      .map((payload) => adapter.normalise(payload, machine)).filter(({ kind }) => kind === "pre-tool");
    const kinds = calls.map(({ tool }) => toolNamed(tool.name)?.kind);
    assert.ok(kinds.includes("command") && (kinds.includes("file") || kinds.includes("patch")), kinds.join());
    for (const [index, { tool }] of calls.entries()) {
      const keys = TARGETS[kinds[index]];
      if (keys) assert.ok(keys.some((key) => typeof tool.input[key] === "string"), tool.name);
    }
  });

  Deno.test(`${name}: a refusal carries its reason, and so does a question`, () => {
    const event = adapter.normalise({ hook_event_name: events[0].event, tool_name: "Write" }, machine);
    const refusal = adapter.render(event, { kind: "refuse", reason: "the reason" }, "linux");
    assert.match(JSON.stringify(JSON.parse(refusal.stdout)), /the reason/);
    const question = adapter.render(event, { kind: "ask", summary: "the reason" }, "linux");
    assert.equal(question.stdout !== refusal.stdout, adapter.asks);
    assert.match(question.stdout, /the reason/);
  });

  Deno.test(`${name}: init wires it, doctor's trial is refused, the wiring is guarded, and uninstall removes it`, async () => {
    using repo = await Scratch.repo({ "gatepost.yaml": "workflow: checks\nchecks:\n  tests: 'true'\n" });
    const wired = host.wired(siteOf(host, repo));
    assert.equal((await repo.gatepost("init", "--host", name)).code, 0);
    assert.equal(await repo.git("status", "--porcelain"), "");
    assert.match((await repo.gatepost("init", "--host", name)).stdout, /Nothing to change/);

    const { hosts, findings } = JSON.parse((await repo.gatepost("doctor", "--json")).stdout);
    const { through, refuses } = hosts.find((one) => one.host === name);
    assert.deepEqual({ through, refuses }, { through: "settings", refuses: true });
    const forThePerson = ["project_untrusted", "hooks_unapproved"];
    assert.deepEqual(findings.filter((one) => one.host === name && !forThePerson.includes(one.code)), []);

    assert.ok((await repo.writeTool(wired, "")).refusal);
    assert.equal((await repo.writeTool("src/app.ts")).code, 0);

    assert.equal((await repo.gatepost("uninstall")).code, 0);
    assert.ok(!repo.exists(wired));
  });
}
