import { isKnown, TEXT } from "../value.ts";
import { Scanner } from "./tokens.ts";

/** Moves past a regular expression or a replacement, and its closing delimiter. */
function skipDelimited(script: Scanner, delimiter: string | undefined, isRegex: boolean): boolean {
  if (delimiter === undefined || !isKnown(delimiter)) return false;
  for (let char = script.next(); char !== undefined; char = script.next()) {
    if (char === delimiter) return true;
    if (char === "\\") script.next();
    else if (isRegex && (char === "\n" || char === "[" && !script.take(/\^?\]?(?:\[:\w+:\]|[^\]\n])*\]/y))) break;
  }
  return false;
}

function skipAddress(script: Scanner): boolean {
  const opener = script.take(/\/|\\./y);
  if (opener === undefined) script.take(/[\d\uFDD1\uFDD2$+~]*/y);
  else if (!skipDelimited(script, opener.at(-1), true)) return false;
  script.take(opener ? /[IM \t]*/y : /[ \t]*/y);
  return true;
}

/** The files that a sed script writes. Nothing when it runs a program or cannot be understood. */
export function sedWrites(text: string): string[] | undefined {
  if (text.includes(TEXT)) return undefined;
  const script = new Scanner(text);
  const writes: string[] = [];
  for (script.take(/[\s;]*/y); !script.done; script.take(/[\s;]*/y)) {
    if (!skipAddress(script) || script.take(/,[ \t]*/y) && !skipAddress(script)) return undefined;
    script.take(/[! \t]*/y);
    let command = script.next() ?? "e";
    if (command === "s" || command === "y") {
      const delimiter = script.next();
      if (!skipDelimited(script, delimiter, command === "s") || !skipDelimited(script, delimiter, false)) {
        return undefined;
      }
      script.take(/[gpiImM\d\uFDD2 \t]*/y);
      // The flags `w` and `e` are read as the commands of those names.
      command = script.take(/w/y) ?? "p";
    }
    if ("wW".includes(command)) writes.push(script.take(/[^\n]*/y)?.trimStart() ?? "");
    else if ("#rR".includes(command)) script.take(/[^\n]*/y);
    else if ("aic".includes(command)) { while (script.take(/[^\n\\]+|\\[^]?/y)); }
    else if (":btT".includes(command)) script.take(/[ \t]*[^\s;}]*/y);
    else if ("qQlL".includes(command)) script.take(/[ \t]*\d*/y);
    else if (!"{}=dDgGhHnNpPxzF".includes(command)) return undefined;
  }
  return writes;
}
