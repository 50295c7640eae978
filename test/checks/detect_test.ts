import assert from "node:assert/strict";
import { detectChecks } from "../../lib/checks/detect.ts";
import { memoryDisk } from "../harness/disk.ts";

const scripts = (map) => JSON.stringify({ scripts: map });
const NPM = scripts({ test: "jest", lint: "eslint .", "release:beta": "x", prerelease: "x" });

const CASES = [
  ["finds nothing in an empty project", {}, [], []],
  ["reads npm scripts", { "package.json": NPM }, ["npm test", "npm run lint"], ["npm run release:beta"]],
  ["reads past a BOM", { "package.json": `\ufeff${scripts({ test: "x" })}` }, ["npm test"], []],
  ["skips npm's placeholder", { "package.json": scripts({ test: 'echo "Error: no test specified"' }) }, [], []],
  ["survives broken JSON", { "package.json": "{,[" }, [], []],
  ["follows the lock file", { "package.json": scripts({ test: "x" }), "bun.lock": "" }, ["bun run test"], []],
  [
    "prefers the lint script that only checks",
    { "package.json": scripts({ test: "x", lint: "x --fix", "lint:check": "x" }) },
    ["npm test", "npm run lint:check"],
    [],
  ],
  ["reads Deno tasks", { "deno.jsonc": '// c\n{"tasks":{"test":"x",}}' }, ["deno task test", "deno lint"], []],
  ["knows uv", { "pyproject.toml": "[tool.ruff]\n[tool.pytest]", "uv.lock": "" }, [
    "uv run pytest",
    "uv run ruff check .",
  ], []],
  ["falls back to unittest", { "setup.py": "", "tests/test_a.py": "" }, ["python3 -m unittest discover -s tests"], []],
  ["prefers a wrapper", { "pom.xml": "", mvnw: "" }, ["./mvnw test"], []],
  ["fills gaps from a Makefile", { "a.sln": "", Makefile: "test:\nlint: a\ndeploy:\nrelease := 1\n" }, [
    "dotnet test",
    "make lint",
  ], ["make deploy"]],
];
for (const [behaviour, files, checks, release] of CASES) {
  Deno.test(`detectChecks() ${behaviour}`, () => {
    const disk = memoryDisk(Object.fromEntries(Object.entries(files).map(([name, text]) => [`/p/${name}`, text])));
    const found = detectChecks(disk, "/p");
    assert.deepEqual([Object.values(found.checks), found.release], [checks, release]);
  });
}
