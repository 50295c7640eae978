import * as z from "zod/mini";
import { entriesOf } from "../core/json.ts";
import type { HostName } from "./adapter.ts";

function words(list: string): string[] {
  return list.split(/\s+/);
}

function each(keys: string, schema: z.ZodMiniType): Record<string, z.ZodMiniType> {
  return Object.fromEntries(words(keys).map((key) => [key, z.optional(schema)]));
}

function mapOf(value: z.ZodMiniType): z.ZodMiniType {
  return z.record(z.string(), value);
}

/** Event names are capitalised; the other keys of `hooks` are switches and approvals. */
function hooksOf(handler: z.ZodMiniType): z.ZodMiniType {
  const events = z.transform((hooks) => Object.fromEntries(entriesOf(hooks).filter(([key]) => /^[A-Z]/.test(key))));
  const group = z.object({ matcher: z.nullish(z.string()), hooks: z.optional(z.array(handler)) });
  return z.optional(z.pipe(z.pipe(mapOf(z.unknown()), events), z.record(z.string(), z.array(group))));
}

const TEXTS = z.array(z.string());
const COMMAND = z.object({ type: z.literal("command"), command: z.string(), ...each("timeout padding", z.number()) });
const HOOKS = hooksOf(z.union([COMMAND, z.object({ type: z.string().check(z.refine((type) => type !== "command")) })]));

const KIMI_EVENTS = `PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionResult UserPromptSubmit
  UserPromptQueued TurnStarted Stop StopFailure Interrupt SessionStart SessionEnd SessionHeartbeat SubagentStart
  SubagentStop TaskStarted PreCompact PostCompact Notification`;

/** What a host wants of a settings file before it runs any of the hooks in it. */
export const LOADS: Readonly<Record<HostName, z.ZodMiniType>> = {
  // Claude Code ignores a key that it does not know, and drops the file over a wrong value of any that it does.
  claude: z.object({
    hooks: HOOKS,
    ...each(
      `$schema model agent language outputStyle apiKeyHelper awsAuthRefresh awsCredentialExport otelHeadersHelper
      plansDirectory autoMemoryDirectory minimumVersion`,
      z.string(),
    ),
    ...each(
      `disableAllHooks allowManagedHooksOnly includeCoAuthoredBy includeGitInstructions enableAllProjectMcpServers
      alwaysThinkingEnabled autoMemoryEnabled respectGitignore spinnerTipsEnabled skipWebFetchPreflight fastMode
      prefersReducedMotion promptSuggestionEnabled showThinkingSummaries syntaxHighlightingDisabled`,
      z.boolean(),
    ),
    ...each(
      "enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements availableModels claudeMdExcludes",
      TEXTS,
    ),
    ...each("statusLine fileSuggestion", COMMAND),
    ...each("worktree", z.object(each("symlinkDirectories sparsePaths", TEXTS))),
    ...each("spinnerVerbs", z.object({ mode: z.enum(["append", "replace"]), verbs: TEXTS })),
    ...each("pluginConfigs", mapOf(mapOf(z.unknown()))),
    ...each("cleanupPeriodDays", z.int().check(z.positive())),
    ...each("forceLoginMethod", z.enum(["claudeai", "console", "gateway"])),
    ...each("autoUpdatesChannel", z.enum(["latest", "stable", "rc"])),
    ...each("env", mapOf(z.union([z.string(), z.number(), z.boolean()]))),
    ...each("enabledPlugins", mapOf(z.union([z.boolean(), TEXTS]))),
    ...each("attribution", z.union([z.boolean(), z.object(each("commit pr", z.string()))])),
    ...each(
      "sandbox",
      z.object({
        ...each("enabled autoAllowBashIfSandboxed allowUnsandboxedCommands", z.boolean()),
        ...each("excludedCommands", TEXTS),
        ...each("network", z.object(each("allowedDomains deniedDomains allowUnixSockets", TEXTS))),
        ...each("filesystem", z.object(each("allowRead allowWrite denyRead denyWrite", TEXTS))),
      }),
    ),
    ...each(
      "permissions",
      z.object({
        ...each("allow deny ask additionalDirectories", TEXTS),
        ...each("defaultMode", z.enum(words("default manual acceptEdits plan auto dontAsk bypassPermissions"))),
        ...each("disableBypassPermissionsMode", z.literal("disable")),
      }),
    ),
  }),
  codex: z.strictObject({
    description: z.nullish(z.string()),
    hooks: hooksOf(z.union([
      z.object({
        type: z.literal("command"),
        command: z.string(),
        timeout: z.nullish(z.int().check(z.nonnegative())),
        async: z.optional(z.boolean()),
        ...each("statusMessage commandWindows", z.nullable(z.string())),
      }),
      z.object({ type: z.enum(["prompt", "agent"]) }),
      z.object({ type: z.literal("mcp_tool"), server: z.string(), tool: z.string() }),
    ])),
  }),
  kimi: z.object({
    hooks: z.optional(z.array(z.strictObject({
      event: z.enum(words(KIMI_EVENTS)),
      command: z.string().check(z.minLength(1)),
      matcher: z.optional(z.string()),
      timeout: z.optional(z.int().check(z.gte(1), z.lte(600))),
    }))),
  }),
  gemini: z.object({ hooks: HOOKS }),
};
