import { parse } from "jsonc-parser";
import type { Disk } from "../core/disk.ts";
import { entriesOf, valueAt } from "../core/json.ts";
import type { CheckKind } from "../project/checks_config.ts";

type Checks = Partial<Record<CheckKind, string>>;

interface Detected {
  readonly checks: Checks;
  readonly build?: string;
  /** Prefixes of the commands that run the project's own release scripts. */
  readonly release: string[];
}

/** The top folder of a project or a package. An absent file has no text. */
interface Folder {
  /** The folder of the whole project, which holds the lock file and the shared settings. */
  readonly top?: Folder;
  has(...names: string[]): boolean;
  text(...names: string[]): string;
}

/** Where there is a `lint:check`, `lint` itself rewrites files. */
const LINT_SCRIPTS = ["lint:check", "lint", "typecheck", "type-check", "check"];
const RELEASE_SCRIPT = /^(?:release|publish|deploy)(?:$|[:_-])/;

/** Gradle prints no count when tests pass, but its reports have one. */
const GRADLE_COUNT = `grep -rh --include='TEST-*.xml' '<testsuite ' .`;

function fromScripts(run: string, scripts: readonly string[], test = `${run} test`): Detected {
  const lint = LINT_SCRIPTS.find((name) => scripts.includes(name));
  return {
    checks: { tests: scripts.includes("test") ? test : undefined, static_analysis: lint && `${run} ${lint}` },
    build: scripts.includes("build") ? `${run} build` : undefined,
    release: scripts.filter((name) => RELEASE_SCRIPT.test(name)).map((name) => `${run} ${name}`),
  };
}

/** The scripts under `key` of a JSON file that may have comments. */
export function scriptsOf(text: string, key: string): [name: string, script: string][] {
  return entriesOf(valueAt(parse(text), key))
    .map(([name, script]): [string, string] => [name, String(valueAt(script, "command") ?? script)])
    .filter(([name, script]) => /^[\w:.-]+$/.test(name) && !script.includes("no test specified"));
}

function scriptsIn(text: string, key: string): string[] {
  return scriptsOf(text, key).map(([name]) => name);
}

function plain(tests: string | undefined, static_analysis?: string): Detected {
  return { checks: { tests, static_analysis }, release: [] };
}

function managerOf({ has, text }: Folder): string | undefined {
  const locks = {
    pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
    yarn: ["yarn.lock"],
    bun: ["bun.lock", "bun.lockb"],
    npm: ["package-lock.json"],
  };
  return /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(text("package.json"))?.[1] ??
    Object.entries(locks).find(([, names]) => has(...names))?.[0];
}

function node(folder: Folder): Detected {
  const { text, top = folder } = folder;
  const manager = managerOf(folder) ?? managerOf(top) ?? "npm";
  // `bun test` is Bun's own runner, and not the script.
  const test = manager === "bun" ? undefined : `${manager} test`;
  return fromScripts(`${manager} run`, scriptsIn(text("package.json"), "scripts"), test);
}

function deno({ text }: Folder): Detected {
  const { checks, release } = fromScripts("deno task", scriptsIn(text("deno.json") || text("deno.jsonc"), "tasks"));
  return { ...plain(checks.tests ?? "deno test", checks.static_analysis ?? "deno lint"), release };
}

const PYTHON_FILES = [
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "tox.ini",
  "requirements.txt",
  "requirements-dev.txt",
  "pytest.ini",
];

function python(folder: Folder): Detected {
  const { has, top = folder } = folder;
  const run = has("uv.lock") || top.has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : "";
  const uses = (tool: string): boolean =>
    [folder, top].some(({ has, text }) =>
      text(...PYTHON_FILES).includes(tool) || has(`${tool}.toml`, `.${tool}.toml`, `.${tool}`, `${tool}.ini`)
    );
  const lint = ["ruff check .", "flake8", "mypy ."].find((command) => uses(command.split(" ", 1).join()));
  const pytest = uses("pytest") || has("conftest.py", "tests/conftest.py");
  const start = has("tests") && !has("tests/__init__.py") ? " discover -s tests" : "";
  return plain(run + (pytest ? "pytest" : `python3 -m unittest${start}`), lint && run + lint);
}

function make({ text }: Folder): Detected {
  return fromScripts("make", Array.from(text("Makefile").matchAll(/^([\w-]+) *:(?!=)/gm), ([, name = ""]) => name));
}

/** For each kind, the first ecosystem that has a command gives it. */
const ECOSYSTEMS: readonly (readonly [marker: RegExp, detect: (folder: Folder) => Detected])[] = [
  [/^package\.json$/, node],
  [/^deno\.jsonc?$/, deno],
  [/^Cargo\.toml$/, () => plain("cargo test", "cargo clippy -- -D warnings")],
  [/^go\.mod$/, () => plain("go test -v ./...", "go vet ./...")],
  [/^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements(?:-dev)?\.txt|pytest\.ini)$/, python],
  [/^pom\.xml$/, ({ has }) => plain(`${has("mvnw") ? "./mvnw" : "mvn"} test`)],
  [
    /^build\.gradle(?:\.kts)?$/,
    ({ has }) => plain(`${has("gradlew") ? "./gradlew" : "gradle"} test && ${GRADLE_COUNT}`),
  ],
  [/\.(?:slnx?|[cf]sproj)$/, () => plain("dotnet test")],
  [
    /^Gemfile$/,
    ({ has }) =>
      plain(has("spec") ? "bundle exec rspec" : undefined, has(".rubocop.yml") ? "bundle exec rubocop" : undefined),
  ],
  [/^phpunit\.(?:xml|xml\.dist|dist\.xml)$/, () => plain("vendor/bin/phpunit")],
  [/^Makefile$/, make],
];

function folderAt(disk: Disk, path: string): Folder {
  return {
    has: (...names) => names.some((name) => disk.kind(`${path}/${name}`) !== "missing"),
    text: (...names) => names.flatMap((name) => disk.readText(`${path}/${name}`) ?? []).join("\n"),
  };
}

/** The checks and release scripts that the files of a project, or of a package in the project at `top`, suggest. */
export function detectChecks(disk: Disk, root: string, top = root): Detected {
  const folder = { ...folderAt(disk, root), top: folderAt(disk, top) };
  const names = disk.list(root);
  const found = ECOSYSTEMS.filter(([marker]) => names.some((name) => marker.test(name))).map(([, detect]) =>
    detect(folder)
  );
  const checks: Checks = {};
  for (const kind of ["tests", "static_analysis"] as const) {
    const command = found.map((detected) => detected.checks[kind]).find(Boolean);
    if (command) checks[kind] = command;
  }
  return { checks, build: found[0]?.build, release: [...new Set(found.flatMap(({ release }) => release))] };
}
