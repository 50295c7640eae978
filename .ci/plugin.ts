// Writes plugin/ from the table that `gatepost init` wires: deno run -A .ci/plugin.ts
import { dirname } from "pathe";
import type { HostName } from "../lib/hosts/adapter.ts";
import { type WiredEvent, WIRING } from "../lib/hosts/wiring.ts";
import { commandLine } from "../lib/core/words.ts";
import { VERSION } from "../lib/core/version.ts";

const ABOUT = {
  name: "gatepost",
  version: VERSION,
  description: "Gates code writes, commits and releases in projects that have a gatepost.yaml.",
};
const AUTHOR = { name: "Gatepost" };
const SKILLS = "./skills/";
const MISSING =
  "The Gatepost plugin cannot find gatepost on PATH. Ask the person to install it, or to remove the plugin.";

const ZCODE_LACKS = ["SubagentStart", "SubagentStop", "PreCompact", "SessionEnd", "Setup"];

/**
 * Most hosts run the tool, some without a word, when a hook's program is missing, so that case refuses the call. Other
 * events only warn: there, exit 2 would swallow the prompt or keep the agent from stopping.
 */
function command(host: HostName | undefined, gates: boolean): string {
  const hook = commandLine(["gatepost", "hook", ...host ? ["--host", host] : [], "--opt-in"]);
  const complain = `${commandLine(["echo", MISSING])} >&2; exit ${gates ? 2 : 1}`;
  return `command -v gatepost >/dev/null || { ${complain}; }; exec ${hook}`;
}

// A plugin serves every project, so it also carries the events that only the supervisor needs.
function hooksFile(events: readonly WiredEvent[], handler: (row: WiredEvent, gates: boolean) => object): object {
  const groups = events.map((row, index) => [row.event, [{
    matcher: row.matcher,
    hooks: [{ type: "command", ...handler(row, index === 0) }],
  }]]);
  return { hooks: Object.fromEntries(groups) };
}

function handlerFor(host: HostName): (row: WiredEvent, gates: boolean) => object {
  return ({ seconds }, gates) => ({ command: command(host, gates), timeout: seconds * WIRING[host].second });
}

// Each host has a folder to itself, because four of them read hooks/hooks.json and no two want the same text in it.
const PLUGINS: Record<HostName | "zcode", Record<string, object>> = {
  claude: {
    ".claude-plugin/plugin.json": { ...ABOUT, author: AUTHOR },
    "hooks/hooks.json": hooksFile(WIRING.claude.events, handlerFor("claude")),
  },
  codex: {
    ".codex-plugin/plugin.json": { ...ABOUT, skills: SKILLS },
    "hooks/hooks.json": hooksFile(WIRING.codex.events, handlerFor("codex")),
  },
  kimi: {
    "kimi.plugin.json": {
      ...ABOUT,
      skills: SKILLS,
      // Kimi drops what a SessionStart hook prints.
      sessionStart: { skill: ABOUT.name },
      hooks: WIRING.kimi.events.map((row, index) => ({ event: row.event, ...handlerFor("kimi")(row, index === 0) })),
    },
  },
  gemini: {
    "gemini-extension.json": ABOUT,
    "hooks/hooks.json": hooksFile(WIRING.gemini.events, handlerFor("gemini")),
  },
  // ZCode speaks Claude Code's protocol. It is given no `--host`, because its dialog is not known to carry an approval.
  zcode: {
    ".zcode-plugin/plugin.json": ABOUT,
    "hooks/hooks.json": hooksFile(
      WIRING.claude.events.filter(({ event }) => !ZCODE_LACKS.includes(event)),
      ({ seconds }, gates) => ({ command: command(undefined, gates), timeoutMs: seconds * 1000 }),
    ),
  },
};

// Claude Code and Codex install only from a marketplace.
const MARKETPLACES = {
  ".claude-plugin/marketplace.json": {
    name: ABOUT.name,
    description: ABOUT.description,
    owner: AUTHOR,
    plugins: [{ name: ABOUT.name, source: "./claude" }],
  },
  ".agents/plugins/marketplace.json": {
    name: ABOUT.name,
    plugins: [{ name: ABOUT.name, source: { source: "local", path: "./codex" } }],
  },
};

/** The text of every file in plugin/, by its path there. */
export function pluginFiles(): Record<string, string> {
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  const skill = Deno.readTextFileSync(new URL("plugin_skill.md", import.meta.url));
  return Object.fromEntries([
    ...Object.entries(MARKETPLACES).map(([path, value]) => [path, json(value)]),
    ...Object.entries(PLUGINS).flatMap(([host, files]) => [
      ...Object.entries(files).map(([path, value]) => [`${host}/${path}`, json(value)]),
      [`${host}/skills/${ABOUT.name}/SKILL.md`, skill],
    ]),
  ]);
}

if (import.meta.main) {
  for (const [name, text] of Object.entries(pluginFiles())) {
    const path = `${import.meta.dirname}/../plugin/${name}`;
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text);
  }
}
