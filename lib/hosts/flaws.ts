import type { Node } from "jsonc-parser";
import * as z from "zod/mini";
import * as say from "../model/messages/setup.ts";
import { entriesOf } from "../model/record.ts";
import type { Text } from "../model/text.ts";
import type { HostName } from "./adapter.ts";
import { jsonTree, type Settings } from "./settings.ts";
import type { SettingsFile } from "./settings_files.ts";

const KIMI_EVENTS = `PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionResult UserPromptSubmit
  UserPromptQueued TurnStarted Stop StopFailure Interrupt SessionStart SessionEnd SessionHeartbeat SubagentStart
  SubagentStop TaskStarted PreCompact PostCompact Notification`.split(/\s+/);

const TEXT = z.optional(z.string());
const TEXTS = z.optional(z.array(z.string()));
const HANDLER = z.object({ type: z.string(), command: TEXT, timeout: z.optional(z.number().check(z.nonnegative())) })
  .check(z.refine(({ type, command }) => type !== "command" || command !== undefined));
const GROUPS = z.array(z.object({ matcher: z.nullish(z.string()), hooks: z.array(HANDLER) }));

// Event names are capitalised; the other keys of `hooks` are switches and approvals.
const HOOKS = z.optional(z.pipe(
  z.pipe(
    z.record(z.string(), z.unknown()),
    z.transform((hooks) => Object.fromEntries(entriesOf(hooks).filter(([key]) => /^[A-Z]/.test(key)))),
  ),
  z.record(z.string(), GROUPS),
));

/** What a host wants of a file before it runs any of the hooks in it. */
const LOADS: Readonly<Record<HostName, z.ZodMiniType>> = {
  claude: z.object({
    hooks: HOOKS,
    model: TEXT,
    env: z.optional(z.record(z.string(), z.unknown())),
    permissions: z.optional(z.object({ allow: TEXTS, deny: TEXTS, ask: TEXTS, defaultMode: TEXT })),
  }),
  codex: z.strictObject({ hooks: HOOKS, description: TEXT }),
  kimi: z.object({
    hooks: z.optional(z.array(z.strictObject({
      event: z.enum(KIMI_EVENTS),
      command: z.string().check(z.minLength(1)),
      matcher: TEXT,
      timeout: z.optional(z.int().check(z.gte(1), z.lte(600))),
    }))),
  }),
  gemini: z.object({ hooks: HOOKS }),
};

function repeatedKey({ type, children = [] }: Node): string | undefined {
  const seen = new Set<string>();
  for (const child of children) {
    const key: string = child.children?.[0]?.value;
    const repeated = type === "object" && seen.has(key) ? key : repeatedKey(child);
    if (repeated !== undefined) return repeated;
    seen.add(key);
  }
  return undefined;
}

function isPlainJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Why the host would drop this file, or every hook in it, although we can parse it. */
export function flawOf({ host, path }: SettingsFile, text: string, settings: Settings): Text | undefined {
  const tree = path.endsWith(".json") ? jsonTree(path, text) : undefined;
  // Gemini CLI strips comments, and Claude Code a BOM.
  const plain = host === "claude" ? text.replace(/^\uFEFF/, "") : text;
  if (tree && (host === "gemini" ? text.startsWith("\uFEFF") : !isPlainJson(plain))) return say.notPlainJson;
  const repeated = tree && host === "codex" ? repeatedKey(tree) : undefined;
  if (repeated !== undefined) return say.repeatedKey(repeated);

  const isCodexConfig = host === "codex" && path.endsWith(".toml");
  const [issue] = z.safeParse(LOADS[host], isCodexConfig ? { hooks: settings.hooks } : settings).error?.issues ?? [];
  return issue && say.rejectedKey([...issue.path, ...issue.code === "unrecognized_keys" ? issue.keys : []].join("."));
}
