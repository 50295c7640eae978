import { parse } from "jsonc-parser";
import type { Disk } from "../core/disk.ts";
import { entriesOf, valueAt } from "../core/json.ts";
import type { CheckKind } from "../project/checks_config.ts";

type Checks = Partial<Record<CheckKind, string>>;

interface Detected {
  readonly checks: Checks;
  /** Prefixes of the commands that run the project's own release scripts. */
  readonly release: string[];
}

/** The project's top folder. An absent file has no text. */
interface Folder {
  has(...names: string[]): boolean;
  text(...names: string[]): string;
}

const LINT_SCRIPTS = ["lint", "typecheck", "type-check", "check"];
const RELEASE_SCRIPT = /^(?:release|publish|deploy)(?:$|[:_-])/;

/** Gradle prints no count when tests pass, but its reports have one. */
const GRADLE_COUNT = `grep -rh --include='TEST-*.xml' '<testsuite ' .`;

function fromScripts(run: string, scripts: readonly string[], test = `${run} test`): Detected {
  const lint = LINT_SCRIPTS.find((name) => scripts.includes(name));
  return {
    checks: { tests: scripts.includes("test") ? test : undefined, static_analysis: lint && `${run} ${lint}` },
    release: scripts.filter((name) => RELEASE_SCRIPT.test(name)).map((name) => `${run} ${name}`),
  };
}

/** The names under `key` of a JSON file that may have comments. */
function scriptsIn(text: string, key: string): string[] {
  return entriesOf(valueAt(parse(text), key))
    .filter(([name, script]) => /^[\w:.-]+$/.test(name) && !String(script).includes("no test specified"))
    .map(([name]) => name);
}

function plain(tests: string | undefined, static_analysis?: string): Detected {
  return { checks: { tests, static_analysis }, release: [] };
}

function node({ has, text }: Folder): Detected {
  const manager = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(text("package.json"))?.[1] ??
    (has("pnpm-lock.yaml") ? "pnpm" : has("yarn.lock") ? "yarn" : has("bun.lock", "bun.lockb") ? "bun" : "npm");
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

function python({ has, text }: Folder): Detected {
  const run = has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : "";
  const uses = (tool: string): boolean =>
    text(...PYTHON_FILES).includes(tool) || has(`${tool}.toml`, `.${tool}.toml`, `.${tool}`, `${tool}.ini`);
  const lint = ["ruff check .", "flake8", "mypy ."].find((command) => uses(command.split(" ", 1).join()));
  const pytest = uses("pytest") || has("conftest.py", "tests/conftest.py");
  const folder = has("tests") && !has("tests/__init__.py") ? " discover -s tests" : "";
  return plain(run + (pytest ? "pytest" : `python3 -m unittest${folder}`), lint && run + lint);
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

/** The checks and release scripts that a project's own files suggest. */
export function detectChecks(disk: Disk, root: string): Detected {
  const folder: Folder = {
    has: (...names) => names.some((name) => disk.kind(`${root}/${name}`) !== "missing"),
    text: (...names) => names.flatMap((name) => disk.readText(`${root}/${name}`) ?? []).join("\n"),
  };
  const names = disk.list(root);
  const found = ECOSYSTEMS.filter(([marker]) => names.some((name) => marker.test(name))).map(([, detect]) =>
    detect(folder)
  );
  const checks: Checks = {};
  for (const kind of ["tests", "static_analysis"] as const) {
    const command = found.map((detected) => detected.checks[kind]).find(Boolean);
    if (command) checks[kind] = command;
  }
  return { checks, release: [...new Set(found.flatMap(({ release }) => release))] };
}
