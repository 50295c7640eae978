import { dirname } from "pathe";
import * as z from "zod/mini";
import { entriesOf, jsonValue, valueAt } from "../core/json.ts";
import { pathWithin, realPath } from "../core/paths.ts";
import type { Text } from "../core/text.ts";
import { namesIn } from "./host.ts";
import * as say from "./messages.ts";
import { hookEntries, isWiredCommand, pluginsIn, type Settings } from "./settings.ts";
import type { Examination } from "./setup.ts";

export function namesUs(value: unknown): boolean {
  return isWiredCommand(value) ||
    (typeof value === "string" && /(?:^|[/\\\s"'])gatepost(?:@|$|\S{0,20}\s+hook\b)/i.test(value));
}

/** The entries for our plugin in a registry of plugins. */
export function pluginParts(registry: unknown): unknown[] {
  return pluginsIn(registry, namesUs);
}

/** Anyone's hooks before a tool call: they could rewrite a call that we have passed, or answer our question. */
export function hooksBeforeTools(settings: Settings): unknown[] {
  return hookEntries(settings).filter(({ event }) => /^(?:PreToolUse|PermissionRequest)$/i.test(event))
    .map(({ event, fields }) => [event, fields]);
}

/** Each of these keys that is set, with its value. */
export function keysSet(settings: unknown, ...paths: readonly (readonly string[])[]): unknown[] {
  return paths.map((path) => [path, valueAt(settings, ...path)]).filter(([, value]) => value !== undefined);
}

/** Part of a schema: optional keys, with white space between, that all take one kind of value. */
export function optionalKeys(keys: string, schema: z.ZodMiniType): Record<string, z.ZodMiniType> {
  return Object.fromEntries(namesIn(keys).map((key) => [key, z.optional(schema)]));
}

export function mapOf(value: z.ZodMiniType): z.ZodMiniType {
  return z.record(z.string(), value);
}

/** Event names are capitalised; the other keys of `hooks` are switches and approvals. */
export function hooksOf(handler: z.ZodMiniType): z.ZodMiniType {
  const events = z.transform((hooks) => Object.fromEntries(entriesOf(hooks).filter(([key]) => /^[A-Z]/.test(key))));
  const group = z.object({ matcher: z.nullish(z.string()), hooks: z.optional(z.array(handler)) });
  return z.optional(z.pipe(z.pipe(mapOf(z.unknown()), events), z.record(z.string(), z.array(group))));
}

export const COMMAND_SCHEMA = z.object({
  type: z.literal("command"),
  command: z.string(),
  ...optionalKeys("timeout padding", z.number()),
});

/** Groups of commands, and of handlers of any other type. */
export const HOOKS_SCHEMA = hooksOf(
  z.union([COMMAND_SCHEMA, z.object({ type: z.string().check(z.refine((type) => type !== "command")) })]),
);

/** The first key that a host which reads its settings with `schema` would reject. */
export function schemaFlaw(schema: z.ZodMiniType, settings: unknown): Text | undefined {
  const [issue] = z.safeParse(schema, settings).error?.issues ?? [];
  return issue && say.rejectedKey([...issue.path, ...issue.code === "unrecognized_keys" ? issue.keys : []].join("."));
}

/** For a host that takes neither comments nor a BOM. */
export function plainJsonFlaw(text: string): Text | undefined {
  return text.trim() !== "" && jsonValue(text) === undefined ? say.notPlainJson : undefined;
}

/** In files that give each folder a level of trust, the longest rule that covers the project decides. */
export function isListedAsTrusted({ site: { machine, root }, read }: Examination, files: readonly string[]): boolean {
  const [rule] = files.flatMap((path) => entriesOf(read(path))).filter(([path, level]) => {
    const folder = realPath(machine, root, level === "TRUST_PARENT" ? dirname(path) : path);
    return pathWithin(machine.platform, folder, root) !== undefined;
  }).sort(([one], [other]) => other.length - one.length);
  return rule !== undefined && rule[1] !== "DO_NOT_TRUST";
}
