import assert from "node:assert/strict";
import * as say from "../../lib/plans/flowguard/messages.ts";
import { Scratch } from "../harness/scratch.ts";
import { guardedAgent, succeeds } from "./harness/guarded.ts";
import { HOSTS } from "./harness/hosts.ts";
import { eventually } from "./harness/patience.ts";

const LEAKY_TEST = `require("node:test")("leaks", () => require("node:fs").writeFileSync("src/leaked.ts", "x"));\n`;

for (const host of HOSTS) {
  Deno.test(`${host.name}'s model hears the session briefing, the prompt reminder and of a test that wrote code`, async () => {
    using repo = await Scratch.repo({ "src/app.ts": "export {};\n", "test/app.test.js": LEAKY_TEST });
    const agent = await guardedAgent(host, repo, "stages");
    await succeeds(repo, "task", "start", "login");

    // Kimi passes nothing on after a tool, so the news is kept for the next prompt. Nor does it wait for that hook,
    // which it would kill if this model, unlike a real one, ended the session at once.
    const deferred = host.name === "kimi";
    const isKept = async () =>
      (await repo.run(["grep", "-rq", "changed code", `${repo.home}/.local/state`])).code === 0;
    const finish = async () => {
      assert.ok(!deferred || await eventually(isKept), "the news is kept");
      return { text: "done" };
    };

    const { heard } = await agent.run({ steps: [host.shell("node --test"), finish] });

    for (const { en } of [say.stagesRule, say.reassess("login")]) assert.ok(heard[0].includes(en), heard[0]);
    assert.ok(repo.exists("src/leaked.ts"));
    const news = deferred ? (await agent.run({ args: ["--continue"] })).heard[0] : heard[1];
    assert.match(news, /\[gatepost\].*src\/leaked\.ts/);
  });
}
