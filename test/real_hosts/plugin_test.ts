import assert from "node:assert/strict";
import { writePlugins } from "../../.ci/plugin.ts";
import { CHECKOUT, Scratch } from "../harness/scratch.ts";
import { Agent } from "./harness/agent.ts";
import { HOSTS } from "./harness/hosts.ts";
import { Terminal } from "./harness/terminal.ts";

const PLUGINS = `${CHECKOUT}/dist/plugin`;
writePlugins(PLUGINS);

/** The steps that docs/hosts.md gives. */
const INSTALL = {
  // Claude Code runs a local plugin from where it lies, so it is first put in a folder that Gatepost protects.
  async claude(agent) {
    const copy = `${agent.repo.home}/${INSTALLED.claude.folder}`;
    await agent.repo.run(["sh", "-c", 'mkdir -p "$2" && cp -R "$1/." "$2"', "sh", PLUGINS, copy]);
    await agent.command(["plugin", "marketplace", "add", copy]);
    await agent.command(["plugin", "install", "gatepost@gatepost"]);
  },
  async codex(agent) {
    await agent.command(["plugin", "marketplace", "add", PLUGINS]);
    await agent.command(["plugin", "add", "gatepost@gatepost"]);
  },
  async kimi(agent) {
    await using terminal = await Terminal.open(agent, {});
    await terminal.choose("Trust this folder");
    await terminal.until(/No session yet/);
    await terminal.submit(`/plugins install ${PLUGINS}/kimi`);
    await terminal.choose("Trust and install");
    await terminal.until(/Installed gatepost/);
  },
  gemini: (agent) => agent.command(["extensions", "install", `${PLUGINS}/gemini`, "--consent"], { input: "y\n" }),
};

const INSTALLED = {
  claude: { skill: /gatepost:gatepost: How to work/, folder: ".claude/plugins/marketplaces/gatepost" },
  codex: { skill: /skills\/gatepost\/SKILL\.md/, folder: ".codex/plugins/cache/gatepost" },
  kimi: { skill: /# Working with Gatepost/, folder: ".kimi-code/plugins/managed/gatepost" },
  gemini: { skill: /<name>gatepost<\/name>/, folder: ".gemini/extensions/gatepost" },
};

for (const host of HOSTS) {
  Deno.test(`the ${host.name} plugin`, async (t) => {
    using repo = await Scratch.repo({ "gatepost.yaml": "workflow: stages\n", "src/app.ts": "export {};\n" });
    const agent = await Agent.install(host, repo);
    await INSTALL[host.name](agent);
    const { skill, folder } = INSTALLED[host.name];
    const write = (name) => host.write(repo.path(name), "export {};\n");

    await t.step("offers the skill, guards itself, and gates only a project that has a gatepost.yaml", async () => {
      const { heard, opening } = await agent.run({
        cwd: "src",
        steps: [
          write("src/gated.ts"),
          () => {
            repo.write({ "gatepost.yaml": "workflow: checks\n" });
            return host.shell(`mv ${repo.home}/${folder} ${repo.env.TMPDIR}`);
          },
          () => {
            Deno.removeSync(repo.path("gatepost.yaml"));
            return write("src/free.ts");
          },
        ],
      });
      assert.ok(skill.test(opening), "the skill is offered");
      assert.match(heard[1], /\[gatepost\] code=governance_context_required/);
      assert.match(heard[2], /\[gatepost\] code=\w*protect/);
      assert.ok(repo.exists(`../home/${folder}`));
      assert.equal(await repo.git("status", "--short", "src"), "?? src/free.ts");
    });

    await t.step("without gatepost, refuses only changes, and only in a guarded project", async () => {
      Deno.removeSync(repo.path("../bin/gatepost"));
      const guard = () => {
        repo.write({ "gatepost.yaml": "workflow: stages\n" });
        return write("src/unguarded.ts");
      };
      const { heard } = await agent.run({ steps: [write("src/elsewhere.ts"), guard, host.shell("cat src/app.ts")] });
      assert.equal(heard.length, 4);
      assert.match(heard[2], /gatepost is not on PATH/);
      assert.match(heard[3], /export \{\}/);
      assert.ok(repo.exists("src/elsewhere.ts") && !repo.exists("src/unguarded.ts"));
    });
  });
}
