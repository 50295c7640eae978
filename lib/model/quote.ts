// @ts-types="@types/shell-quote"
import { quote } from "shell-quote";

/** Words as one POSIX command line that can be run as printed. */
export function commandLine(words: readonly string[]): string {
  return quote(words);
}
