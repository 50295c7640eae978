// Shell patterns, in which a backslash makes the next character literal.

const CLASSES: Readonly<Record<string, string>> = {
  alpha: "\\p{L}",
  digit: "0-9",
  alnum: "\\p{L}0-9",
  upper: "\\p{Lu}",
  lower: "\\p{Ll}",
  space: "\\s",
};

export function unescaped(pattern: string): string {
  return pattern.replace(/\\(.)/gs, "$1");
}

export function isPattern(text: string): boolean {
  const bare = text.replace(/\\./gs, "_");
  return /[*?]/.test(bare) || bare.includes("[") && bare.lastIndexOf("]") > bare.indexOf("[") + 1;
}

/** A bracket expression. One that we cannot translate matches any character, which only ever finds more files. */
function bracket(text: string): (char: string) => boolean {
  const body = text.slice(1, -1).replace(/^!/, "^").replace(
    /\[:(\w+):\]|\\(.)|[[\]]/gsu,
    (all, name?: string, literal?: string) =>
      name ? CLASSES[name] ?? "\\s\\S" : `\\u{${(literal ?? all).codePointAt(0)?.toString(16)}}`,
  );
  try {
    const set = new RegExp(`[${body}]`, "u");
    return (char) => set.test(char);
  } catch {
    return () => true;
  }
}

/** Only the last star is ever tried again, so no pattern takes exponential time as a regular expression would. */
export function matcher(pattern: string): (text: string) => boolean {
  const tokens = (pattern.match(/\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\]){0,100}\]|\\.|./gsu) ?? []).map((token) => {
    if (token === "*") return undefined;
    if (token.length > 2 && token.startsWith("[")) return bracket(token);
    const literal = unescaped(token);
    return (char: string) => token === "?" || char === literal;
  });
  return (text) => {
    const chars = [...text];
    let [at, next, star, resume] = [0, 0, -1, 0];
    while (at < chars.length) {
      const token = tokens[next];
      if (!token && next < tokens.length) [star, resume] = [next++, at];
      else if (token?.(chars[at] ?? "")) [at, next] = [at + 1, next + 1];
      else if (star < 0) return false;
      else [at, next] = [++resume, star + 1];
    }
    return tokens.slice(next).every((token) => !token);
  };
}
