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
