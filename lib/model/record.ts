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
