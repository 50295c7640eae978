function distance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const char of from.slice(0, 64)) {
    const next = [(row[0] ?? 0) + 1];
    for (let index = 0; index < to.length; index++) {
      const replaced = (row[index] ?? 0) + (char === to[index] ? 0 : 1);
      next.push(Math.min(replaced, (row[index + 1] ?? 0) + 1, (next[index] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

/** The candidate that a mistyped word most likely meant. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const cost = (name: string): number => name.startsWith(word) || name.endsWith(word) ? 0 : distance(word, name);
  return candidates.toSorted((a, b) => cost(a) - cost(b))[0];
}
