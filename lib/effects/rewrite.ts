type Input = Readonly<Record<string, unknown>>;

function replaced(before: string, edit: unknown): string | undefined {
  const options: Input = Object(edit);
  const [old, next] = [options.old_string ?? options.old, options.new_string ?? options.new];
  if (typeof old !== "string" || typeof next !== "string") return undefined;
  if (old === "") return before === "" ? next : undefined;
  const parts = before.split(old);
  const many = options.replace_all === true || options.allow_multiple === true ||
    options.expected_replacements === parts.length - 1;
  // Without an exact, single match some hosts fall back on fuzzy matching, whose result cannot be told.
  return parts.length === 2 || (many && parts.length > 2) ? parts.join(next) : undefined;
}

/** The text that a file tool's input would leave in a file that holds `before`. Nothing when it cannot be told. */
export function rewritten(input: Input, before: string): string | undefined {
  if (typeof input.content === "string") return input.mode === "append" ? before + input.content : input.content;
  const edits = [input.edits ?? input.edit ?? input].flat();
  const applied = (text: string): string | undefined =>
    edits.reduce<string | undefined>((now, edit) => now === undefined ? now : replaced(now, edit), text);
  // Hosts match an edit against a CRLF file as if it had LF.
  return applied(before) ?? applied(before.replaceAll("\r\n", "\n"));
}
