export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** Adds lines at the end, after a blank one. `removeSpan` is the exact inverse. */
export function appendLines(text: string, lines: readonly string[]): string {
  const eol = lineEnding(text);
  const block = lines.join(eol);
  if (text === "") return block + eol;
  return text.endsWith("\n") ? text + eol + block + eol : text + eol + eol + block;
}

/** Removes whole lines, given without their last line ending, and the blank line before them. */
export function removeSpan(text: string, start: number, end: number): string {
  const head = text.slice(0, start);
  const breaks = /(?:\r?\n){1,2}$/.exec(head.slice(-4))?.[0];
  if (breaks) return head.slice(0, -breaks.length) + text.slice(end);
  return head + text.slice(end).replace(/^(?:\r?\n){1,2}/, "");
}

/** Removes what `appendLines` added, wherever it now stands. */
export function withoutLines(text: string, lines: readonly string[]): string {
  const block = lines.join(lineEnding(text));
  const start = text.indexOf(block);
  return start < 0 ? text : removeSpan(text, start, start + block.length);
}
