import type { Action } from "../core/effect.ts";
import { claude } from "./claude/host.ts";
import { codex } from "./codex/host.ts";
import { copilot } from "./copilot/host.ts";
import { cursor } from "./cursor/host.ts";
import { gemini } from "./gemini/host.ts";
import { type Host, namesIn } from "./host.ts";
import { kimi } from "./kimi/host.ts";
import { opencode } from "./opencode/host.ts";
import { qwen } from "./qwen/host.ts";
import type { Setup } from "./setup.ts";

const REGISTRY = [
  { ...claude, load: () => import("./claude/setup.ts") },
  { ...codex, load: () => import("./codex/setup.ts") },
  { ...kimi, load: () => import("./kimi/setup.ts") },
  { ...gemini, load: () => import("./gemini/setup.ts") },
  { ...copilot, load: () => import("./copilot/setup.ts") },
  { ...opencode, load: () => import("./opencode/setup.ts") },
  { ...qwen, load: () => import("./qwen/setup.ts") },
  { ...cursor, load: () => import("./cursor/setup.ts") },
];

export type HostName = typeof REGISTRY[number]["name"];

type Listed = Host<HostName> & { load(): Promise<{ readonly setup: Setup }> };

export type FullHost = Host<HostName> & Setup;

export const HOSTS: readonly Listed[] = REGISTRY;

/** A host with the half that a hook call does not load. */
export async function fullHost(host: Listed): Promise<FullHost> {
  return { ...host, ...(await host.load()).setup };
}

export const HOST_NAMES: readonly HostName[] = HOSTS.map(({ name }) => name);

export function hostNamed(name: string | undefined): Listed | undefined {
  return HOSTS.find((host) => host.name === name);
}

/** What instructs or extends a host in a project, from the root. A folder ends in a slash. */
export const INSTRUCTION_PATHS: readonly string[] = HOSTS.flatMap(({ instructions = [] }) => instructions);

/** The file in which a project tells its agents what its skills are triggered by. */
export const INSTRUCTIONS_FILE = INSTRUCTION_PATHS.find((path) => path.endsWith(".md")) ?? "AGENTS.md";

/** CodeGuard's MCP server, which any host may have. */
const SHARED_TOOLS: Readonly<Record<string, Tool>> = {
  mcp__codeguard__list_languages: { kind: "read" },
  mcp__codeguard__analyze_java_impact: { kind: "read" },
  mcp__codeguard__check_code_style: { kind: "scoped", action: "test_write" },
  mcp__codeguard__auto_fix: { kind: "scoped", action: "code_write" },
};

/** A name means the same on every host. By exact name only: one that merely sounds like a read proves nothing. */
export function toolNamed(name: string): Tool | undefined {
  if (Object.hasOwn(SHARED_TOOLS, name)) return SHARED_TOOLS[name];
  const kind = (["command", "file", "patch", "powershell", "plan", "read"] as const).find((one) =>
    HOSTS.some(({ tools }) => tools[one]?.includes(name) && namesIn(tools[one]).includes(name))
  );
  return kind === "powershell" ? { kind: "command", dialect: kind } : kind && { kind: kind === "plan" ? "read" : kind };
}

/** The hosts that CodeReview's receipts may name, whichever one we run under. */
export const CODEREVIEW_HOSTS = ["codex", "zcode", "kimi"] as const;

export type Tool =
  | { readonly kind: "read" | "file" | "patch" }
  | { readonly kind: "command"; readonly dialect?: "powershell" }
  /** Acts on the whole worktree that its `path` names. */
  | { readonly kind: "scoped"; readonly action: Action };
