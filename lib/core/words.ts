// @ts-types="@types/shell-quote"
import { quote } from "shell-quote";
import { printable } from "./text.ts";

/** Words as one line for any POSIX shell. Control characters stay as they are, so this is not for printing. */
export function scriptLine(words: readonly string[]): string {
  return quote(words);
}

/** Dollar quotes, which Bash and Zsh read, spell a word in any locale without one character that acts on a terminal. */
function dollarQuoted(word: string): string {
  const spelled = Array.from(word, (char) => {
    if (printable(char) === char) return char.replace(/['\\]/, "\\$&");
    return Array.from(new TextEncoder().encode(char), (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
  });
  return `$'${spelled.join("")}'`;
}

/** Words as one command line that is safe to print, and can be run as printed. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => printable(word) === word ? quote([word]) : dollarQuoted(word)).join(" ");
}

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
