import assert from "node:assert/strict";
import { lintProject } from "../../../lib/supervisor/lint/project.ts";
import { CHECKOUT, Scratch } from "../../harness/scratch.ts";

const SLOTS = { 名称: "release-notes", 触发词: "发布说明", 版本: "1.2.0", 类型: "session-end" };
const fill = (text) => text.replace(/<填写：([^>]*)>/g, (_, slot) => SLOTS[slot] ?? "some text");

/** The files that a template's page tells one to write, filled in. The contribution comes first. */
function filled(kind) {
  const page = fill(Deno.readTextFileSync(`${CHECKOUT}/docs/standards/templates/${kind}.md`));
  return Array.from(page.matchAll(/`([^`\n]+)`：\n\n```text\n([^]*?)```/g), ([, name, text]) => [name, text]);
}

async function rulesBroken(repo) {
  const { findings } = await lintProject(await repo.project(), "CLAUDE.md", undefined);
  return findings.map(({ rule }) => rule);
}

async function lint(files) {
  using repo = new Scratch({ "gatepost.yaml": "", ...Object.fromEntries(files) });
  return await rulesBroken(repo);
}

const edited = (files, index, from, to = "") =>
  files.map(([name, text], at) => [name, at === index ? text.replace(from, to) : text]);

const REMOVALS = [
  ["triggers", 1, /[^]*/],
  ["triggers", 1, "release-notes", "release-notes-old"],
  ["tests", 0, /(?<=测试用例\n)[^]*?(?= \*\/|$)/],
  ["version", 0, /.*min_version.*\n/],
  ["template", 0, /.*description.*\n/],
  ["template", 0, /(?<=description: ).*/, "<填写：说明>"],
  ["template", 0, /(?<=description: ).*/, "a: b"],
  ["impact", 2, /^- .*/m],
  ["impact", 2, "Impact Scope", "Notes"],
];
const OWN_PARTS = {
  skill: [["triggers", 0, /triggers.*\n/], ["triggers", 1, "发布说明"]],
  agent: [["template", 0, "sonnet", "large"]],
  hook: [
    ...["hook_type", "required_fields", "optional_fields", "failure_policy"].map((key) => ["template", 0, key, "x"]),
    ["template", 0, "session_id, cwd", "cwd"],
    ["template", 0, /session-end([^]*?)cwd/, "permission-request$1cwd, tool_name"],
  ],
};

for (const [kind, parts] of Object.entries(OWN_PARTS)) {
  Deno.test(`the ${kind} template passes once filled in, also as Windows saves it`, async () => {
    assert.equal(filled(kind).length, 3);
    assert.deepEqual(await lint(filled(kind)), []);
    assert.deepEqual(
      await lint(filled(kind).map(([name, text]) => [name, `\ufeff${text.replaceAll("\n", "\r\n")}`])),
      [],
    );
  });

  Deno.test(`the ${kind} template fails for each required item that is taken away`, async () => {
    const files = filled(kind);
    const sections = (files[0][1].match(/^## (?!测试用例).*/gm) ?? []).map((heading) => ["template", 0, heading]);
    for (const [rule, index, from, to] of [...REMOVALS, ...parts, ...sections]) {
      assert.deepEqual(await lint(edited(files, index, from, to)), [rule], `${from} -> ${to}`);
    }
  });
}

Deno.test("lintProject() takes neither a React hook nor a README for a contribution", async () => {
  assert.deepEqual(
    await lint([["src/hooks/useUser/index.ts", ""], ["agents/README.md", ""], ["skills/README.md", ""]]),
    [],
  );
});

const REPLAY = { ".omc/state/replay.jsonl": "{}" };
const PROJECTS = [
  ["no .omc", {}, []],
  ["an ignored .omc", { ...REPLAY, ".gitignore": "/.omc\r\n" }, []],
  ["an .omc that is not ignored", REPLAY, ["ignore"]],
  ["an .omc ignored by this clone alone", { ...REPLAY, ".git/info/exclude": ".omc/\n" }, ["ignore"]],
  ["an overridden rule", { ...REPLAY, ".omc/a.md": "", ".gitignore": ".omc/*\n!.omc/a.md\n" }, ["ignore"]],
  ["a mode in a template string", { "a.ts": "const path = `${dir}/${mode}-state.json`;" }, ["mode-path"]],
  ["a mode in a join", { "a.js": "const path = join(stateDir, input.mode);" }, ["mode-path"]],
  ["a mode in a sum", { "a.mjs": 'const path = ".omc/" + mode;' }, ["mode-path"]],
  ["a validated mode", { "a.ts": "function f(mode) {\n  if (validateMode(mode)) join(stateDir, mode);\n}" }, []],
  ["validation elsewhere", { "a.ts": "const a = validateMode(x);\nconst b = join(stateDir, mode);" }, ["mode-path"]],
  ["another kind of mode", { "a.ts": "const path = `${root}/.env.${mode}`;" }, []],
  ...[["`b`", []], ["`c`", ["hook-types"]]].map(([second, want]) => [
    `hook types documented as a and ${second}`,
    {
      "a.ts": "export type HookType =\n  | 'a' // first\n  | 'b';",
      "docs/standards/hook-order.md": `| \`a\` |\n| ${second} |`,
    },
    want,
  ]),
];
for (const [name, files, want] of PROJECTS) {
  Deno.test(`lintProject() finds ${want[0] ?? "nothing"} in a project with ${name}`, async () => {
    using repo = await Scratch.repo();
    repo.write(files);
    assert.deepEqual(await rulesBroken(repo), want);
  });
}

Deno.test("lintProject() finds a file of .omc that was committed before the rule", async () => {
  using repo = await Scratch.repo(REPLAY);
  repo.write({ ".gitignore": ".omc/\n" });
  assert.deepEqual(await rulesBroken(repo), ["ignore"]);
});
