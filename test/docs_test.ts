import assert from "node:assert/strict";
import { dirname, resolve } from "pathe";
import * as z from "zod";
import { COMMANDS } from "../lib/cli/commands.ts";
import { configSchema } from "../lib/cli/schema.ts";
import { DISK } from "../lib/core/disk.ts";
import { parseYaml } from "../lib/core/yaml.ts";
import { parseConfig } from "../lib/project/config_file.ts";
import { DEFAULT_LIMITS } from "../lib/supervisor/config.ts";
import { CHECKOUT, Scratch } from "./harness/scratch.ts";

const filesIn = (path) =>
  DISK.kind(path) === "directory" ? DISK.list(path).flatMap((name) => filesIn(`${path}/${name}`)) : [path];
const page = (name) => DISK.readText(`${CHECKOUT}/docs/${name}.md`);
const section = (name, heading) => page(name).split(/^## /m).find((text) => text.startsWith(heading));
const found = (text, pattern) => [...new Set(text.match(pattern))].sort();

const SOURCE = filesIn(`${CHECKOUT}/lib`).map(DISK.readText).join();
const PAGES = [`${CHECKOUT}/README.md`, ...filesIn(`${CHECKOUT}/docs`)];
const CONFIGURATION = section("reference", "Configuration");
const EXAMPLES = CONFIGURATION.match(/(?<=```yaml\n)[^]*?(?=```)/g);

Deno.test("the reference lists exactly the gates' refusal codes", () => {
  assert.deepEqual(
    found(section("reference", "Refusals"), /(?<=`)(?:governance|proposal|plan)_\w+/g),
    found(SOURCE, /(?<=")governance_\w+|(?<=\b(?:refuse|no)\(\s*")(?:proposal|plan)_\w+/g),
  );
});

Deno.test("troubleshooting lists each finding of doctor, and none that the code lacks", () => {
  const listed = found(section("troubleshooting", "What `doctor` finds"), /(?<=`)[a-z]+_[a-z_]+(?=`)/g);
  assert.deepEqual(found(SOURCE, /(?<=(?:finding|warned)\(\s*")\w+_\w+/g).filter((code) => !listed.includes(code)), []);
  assert.deepEqual(listed.filter((code) => !SOURCE.includes(`"${code}"`)), []);
});

Deno.test("the reference lists exactly the commands, each with exactly its options", async () => {
  const entries = section("reference", "Commands").split("\n\n").find((text) => text.startsWith("- ")).split(/^- `/m)
    .slice(1);
  assert.deepEqual(entries.map((entry) => /^\w+/.exec(entry)[0]), Object.keys(COMMANDS));
  for (const [index, load] of Object.values(COMMANDS).entries()) {
    const options = Object.keys((await load()).command.options).join(" ");
    assert.deepEqual(found(entries[index], /--[a-z-]+/g), found(options, /--[a-z-]+/g), entries[index]);
  }
});

/** Each key of a JSON Schema as its path, in which `*` is any name, and its description. */
function keysOf(node, path = []) {
  const { properties = {}, additionalProperties: any, anyOf = [], items } = node;
  return [
    ...Object.entries(properties).flatMap(([key, child]) => [
      { path: [...path, key], description: child.description },
      ...keysOf(child, [...path, key]),
    ]),
    ...typeof any === "object" ? keysOf(any, [...path, "*"]) : [],
    ...[...anyOf, ...items ? [items] : []].flatMap((other) => keysOf(other, path)),
  ];
}

function holds(value, [key, ...rest]) {
  if (key === undefined) return value !== undefined;
  const children = key === "*" ? Object.values(value ?? {}) : [value].flat().map((item) => item?.[key]);
  return children.some((child) => holds(child, rest));
}

Deno.test("each key of the configuration has a description in the schema, and an example in the reference", async () => {
  const examples = EXAMPLES.map((text) => parseYaml("example", text));
  for (const { path, description } of keysOf(await configSchema())) {
    assert.ok(examples.some((example) => holds(example, path)), `no example of ${path}`);
    if (path[0] !== "supervisor") assert.ok(CONFIGURATION.includes(`\`${path.at(-1)}\``), `no meaning of ${path}`);
    assert.ok(description, `no description of ${path}`);
  }
  assert.deepEqual(examples[1].supervisor.limits, DEFAULT_LIMITS);
});

Deno.test("the printed schema takes the reference's examples, and refuses what Gatepost refuses", async () => {
  using folder = new Scratch();
  const schema = z.fromJSONSchema(JSON.parse((await folder.gatepost("schema")).stdout));
  const fits = (text) => schema.safeParse(parseYaml("example", text)).success;
  for (const text of EXAMPLES) assert.ok(fits(text) && parseConfig(text), text);
  for (const text of ["workflow: plans", "check: {}", "checks: { a: { run: x, timeout: 0 } }", "plans: ../x"]) {
    assert.ok(!fits(text), text);
    assert.throws(() => parseConfig(text));
  }
  assert.ok(!fits("supervisor: { limits: { ralf: 3 } }"));
});

Deno.test("every link in the manual leads to a file and a heading that exist", () => {
  const anchors = (path) =>
    DISK.readText(path).match(/(?<=^#+ ).*/gm).map((title) =>
      title.toLowerCase().replace(/[^\p{L}\w -]/gu, "").replaceAll(" ", "-")
    );
  const broken = PAGES.flatMap((page) =>
    [...DISK.readText(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
      const target = file ? resolve(dirname(page), file) : page;
      return DISK.kind(target) === "missing" || (anchor && !anchors(target).includes(anchor));
    }).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});
