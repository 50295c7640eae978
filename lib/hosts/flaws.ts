import type { Node } from "jsonc-parser";
import * as z from "zod/mini";
import { jsonValue } from "../core/json.ts";
import type { Text } from "../core/text.ts";
import * as say from "./messages.ts";
import { LOADS } from "./schemas.ts";
import { jsonTree, type Settings } from "./settings.ts";
import type { SettingsFile } from "./settings_files.ts";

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

/** Why the host would drop this file, or every hook in it, although we can parse it. */
export function flawOf({ host, path }: SettingsFile, text: string, settings: Settings): Text | undefined {
  const tree = path.endsWith(".json") ? jsonTree(path, text) : undefined;
  // Gemini CLI strips comments, and Claude Code a BOM.
  const plain = host === "claude" ? text.replace(/^\uFEFF/, "") : text;
  if (tree && (host === "gemini" ? text.startsWith("\uFEFF") : jsonValue(plain) === undefined)) return say.notPlainJson;
  const repeated = tree && host === "codex" ? repeatedKey(tree) : undefined;
  if (repeated !== undefined) return say.repeatedKey(repeated);

  const isCodexConfig = host === "codex" && path.endsWith(".toml");
  const [issue] = z.safeParse(LOADS[host], isCodexConfig ? { hooks: settings.hooks } : settings).error?.issues ?? [];
  return issue && say.rejectedKey([...issue.path, ...issue.code === "unrecognized_keys" ? issue.keys : []].join("."));
}
