/** Nothing when the text is not JSON. */
export function jsonValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object that a JSON file holds; nothing when it is absent or holds anything else. */
export function jsonObject(text: string | undefined): Record<string, unknown> | undefined {
  // `trim` also drops a byte order mark.
  const value = jsonValue(text?.trim() ?? "");
  return isRecord(value) ? value : undefined;
}

/** Compact JSON with sorted keys, so that equal values give equal text. */
export function sortedJson(value: unknown): string {
  const sorted = (_: string, part: unknown): unknown =>
    isRecord(part) ? Object.fromEntries(Object.keys(part).sort().map((key) => [key, part[key]])) : part;
  return JSON.stringify(value ?? null, sorted);
}

/** Whether parsed JSON or TOML is a map of keys, and not a list or a scalar. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value that `keys` lead to in parsed JSON or TOML, if each step is a map. */
export function valueAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((map, key) => isRecord(map) ? map[key] : undefined, value);
}

/** A list's items; none for any other value. */
export function itemsOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A map's entries; none for any other value. */
export function entriesOf(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [];
}
