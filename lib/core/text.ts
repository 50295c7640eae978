export type Language = "en" | "zh";

/** A message in both languages. Only the edge that prints it picks one, so rules never carry a language. */
export type Text = Readonly<Record<Language, string>>;

/** Words that read the same in both languages, such as a command. */
export function verbatim(text: string): Text {
  return { en: text, zh: text };
}

export function joinText(parts: readonly Text[], separator = "\n"): Text {
  return { en: parts.map((part) => part.en).join(separator), zh: parts.map((part) => part.zh).join(separator) };
}

/** Makes a user's text safe on one line: line breaks, terminal escapes and bidi controls become visible escapes. */
export function printable(text: string): string {
  return text.replace(
    // deno-lint-ignore no-control-regex
    /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => char === "\n" ? "\\n" : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Indented JSON, in which the characters that `JSON.stringify` would leave to act on a terminal are escapes too. */
export function printableJson(data: unknown): string {
  return JSON.stringify(data, null, 2).split("\n").map(printable).join("\n");
}

/** The first few of a user's names, printable, with a count of the rest. */
export function listed(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).map(printable).join(", ");
  return names.length > most ? `${shown} (+${names.length - most})` : shown;
}
