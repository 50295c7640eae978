import { isKnown, TEXT } from "../value.ts";

/** Where a regular expression or replacement that starts at `from` ends, just after its delimiter. */
function delimited(script: string, from: number, delimiter: string, isRegex: boolean): number | undefined {
  for (let i = from; i < script.length; i++) {
    const char = script[i];
    if (char === delimiter) return i + 1;
    if (char === "\\") i++;
    else if (char === "\n" && isRegex) return undefined;
    else if (char === "[" && isRegex) {
      const bracket = /\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]/y;
      bracket.lastIndex = i;
      if (!bracket.test(script)) return undefined;
      i = bracket.lastIndex - 1;
    }
  }
  return undefined;
}

/** The files that a sed script writes. Nothing when it runs a program or cannot be understood. */
export function sedWrites(script: string): string[] | undefined {
  if (script.includes(TEXT)) return undefined;
  const writes: string[] = [];
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const match = pattern.exec(script)?.[0];
    at += match?.length ?? 0;
    return match;
  };
  const skip = (delimiter: string | undefined, isRegex: boolean): boolean => {
    const end = delimiter && isKnown(delimiter) ? delimited(script, at, delimiter, isRegex) : undefined;
    at = end ?? at;
    return end !== undefined;
  };
  const address = (): boolean => {
    const opener = take(/\/|\\./y);
    if (opener === undefined) take(/[\d\uFDD1\uFDD2$+~]*/y);
    else if (!skip(opener.at(-1), true)) return false;
    take(opener ? /[IM \t]*/y : /[ \t]*/y);
    return true;
  };
  for (take(/[\s;]*/y); at < script.length; take(/[\s;]*/y)) {
    if (!address() || take(/,[ \t]*/y) && !address()) return undefined;
    take(/[! \t]*/y);
    let command = script[at++] ?? "e";
    if (command === "s" || command === "y") {
      const delimiter = script[at++];
      if (!skip(delimiter, command === "s") || !skip(delimiter, false)) return undefined;
      take(/[gpiImM\d\uFDD2 \t]*/y);
      if (script[at] !== "w") command = "p";
      else command = script[at++] ?? "e";
    }
    if ("wW".includes(command)) writes.push(take(/[^\n]*/y)?.trimStart() ?? "");
    else if ("#rR".includes(command)) take(/[^\n]*/y);
    else if ("aic".includes(command)) { while (take(/[^\n\\]+|\\[^]?/y)); }
    else if (":btT".includes(command)) take(/[ \t]*[^\s;}]*/y);
    else if ("qQlL".includes(command)) take(/[ \t]*\d*/y);
    else if (!"{}=dDgGhHnNpPxzF".includes(command)) return undefined;
  }
  return writes;
}
