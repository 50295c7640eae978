export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function isEmpty(text: string): boolean {
  return text === "" || text === "\uFEFF";
}

/** Adds lines at the end, after a blank one. `removeSpan` is the exact inverse. */
export function appendLines(text: string, lines: readonly string[]): string {
  const eol = lineEnding(text);
  const block = lines.join(eol);
  if (isEmpty(text)) return text + block + eol;
  return text.endsWith("\n") ? text + eol + block + eol : text + eol + eol + block;
}

/** Removes whole lines, given without their last line ending, and the blank line before them. */
export function removeSpan(text: string, start: number, end: number): string {
  const head = text.slice(0, start);
  const tail = text.slice(end);
  if (isEmpty(head)) return head + tail.replace(/^(?:\r?\n){1,2}/, "");
  // The line before keeps its own ending, unless it is now the last in a file that ends without one.
  const surplus = tail === "" ? /(?:\r?\n){1,2}$/ : /(?<=\n)\r?\n$/;
  return head.replace(surplus, "") + tail.replace(/^\r?\n/, "");
}

/** Removes what `appendLines` added, wherever it now stands. */
export function withoutLines(text: string, lines: readonly string[]): string {
  const block = lines.join(lineEnding(text));
  const start = text.indexOf(block);
  return start < 0 ? text : removeSpan(text, start, start + block.length);
}
