/** With this, Git prints any name as one line of ASCII that it also reads back, even one that is not UTF-8. */
export const QUOTED_NAMES = ["-c", "core.quotePath=true"] as const;

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** The name that Git printed as `quoted`. Bytes that are not UTF-8 stay octal escapes, so no two names merge. */
export function unquote(quoted: string): string {
  if (!quoted.startsWith('"')) return quoted;
  return quoted.slice(1, -1).replace(/(?:\\[23]\d\d)+|\\[01]\d\d|\\(.)/g, (escapes, letter?: string) => {
    if (letter) return ESCAPES[letter] ?? letter;
    const bytes = Uint8Array.from(escapes.split("\\").slice(1), (octal) => parseInt(octal, 8));
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    return text.includes("\ufffd") ? escapes : text;
  });
}

export function linesOf(output: string): string[] {
  return output === "" ? [] : output.split("\n");
}
