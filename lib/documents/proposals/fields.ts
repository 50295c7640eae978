/** A map's entries; none for any other value. OpenLogos's files hold many keys that are not ours to validate. */
export function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return isMap(value) ? value : {};
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object that a JSON file holds; nothing when it is absent or holds anything else. */
export function jsonObject(text: string | undefined): Readonly<Record<string, unknown>> | undefined {
  try {
    // `trim` also drops a byte order mark.
    const value: unknown = JSON.parse(text?.trim() ?? "");
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
