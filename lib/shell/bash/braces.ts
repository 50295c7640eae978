const MAX_WORDS = 2000;
const MAX_BRACED_LENGTH = 4096;

function sequence(body: string): string[] | undefined {
  const match = /^(?:(-?\d+)\.\.(-?\d+)|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.-?(\d+))?$/.exec(body);
  if (!match) return undefined;
  const [, first = "", last = "", from, to, by] = match;
  const [start, end] = from && to ? [from.charCodeAt(0), to.charCodeAt(0)] : [Number(first), Number(last)];
  const step = (Number(by) || 1) * (end < start ? -1 : 1);
  const width = /^-?0\d/.test(first) || /^-?0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  const length = Math.min(Math.floor((end - start) / step) + 1, MAX_WORDS + 1);
  return Array.from({ length }, (_, i) => start + i * step)
    .map((n) => from ? String.fromCharCode(n) : String(n).padStart(width, "0"));
}

/** The leftmost pair of braces that expands. */
function firstGroup(word: string): { start: number; end: number; items: string[] } | undefined {
  const open: number[][] = [];
  let best;
  for (let i = 0; i < word.length; i++) {
    const char = word[i];
    if (char === "\\") i++;
    else if (char === "{") open.push([i]);
    else if (char === ",") open.at(-1)?.push(i);
    else if (char === "}") {
      const cuts = open.pop() ?? [];
      const [start] = cuts;
      if (start === undefined || best && best.start < start) continue;
      const parts = cuts.map((cut, n) => word.slice(cut + 1, cuts[n + 1] ?? i));
      const items = parts.length > 1 ? parts : sequence(parts.join(""));
      if (items) best = { start, end: i + 1, items };
    }
  }
  return best;
}

/** Expands the braces of a word whose quoted characters are escaped. Nothing when the words are too many. */
export function expandBraces(word: string): string[] | undefined {
  if (!word.replace(/\\./gs, "").includes("{")) return [word];
  if (word.length > MAX_BRACED_LENGTH) return undefined;
  const done: string[] = [];
  const pending = [word];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const group = firstGroup(next);
    if (!group) done.push(next);
    else {for (const item of group.items.reverse()) {
        pending.push(next.slice(0, group.start) + item + next.slice(group.end));
      }}
    if (done.length + pending.length > MAX_WORDS) return undefined;
  }
  return done;
}
