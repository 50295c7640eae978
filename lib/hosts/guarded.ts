import * as z from "zod/mini";
import { entriesOf, jsonValue, valueAt } from "../core/json.ts";
import type { Text } from "../core/text.ts";
import { namesIn } from "./host.ts";
import * as say from "./messages.ts";
import { isWiredCommand, pluginsIn } from "./settings.ts";

export function namesUs(value: unknown): boolean {
  return isWiredCommand(value) ||
    (typeof value === "string" && /(?:^|[/\\\s"'])gatepost(?:@|$|\S{0,20}\s+hook\b)/i.test(value));
}

/** The entries for our plugin in a registry of plugins. */
export function pluginParts(registry: unknown): unknown[] {
  return pluginsIn(registry, namesUs);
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
