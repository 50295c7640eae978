import { among, isKnown } from "../value.ts";
import { Scanner } from "./tokens.ts";

const WORDS =
  "print printf say sprintf if unless else elsif while until for foreach my next last exit and or not x eq ne " +
  "lt gt le ge cmp chomp chop length lc uc ucfirst lcfirst substr index join split reverse sort keys values scalar defined " +
  "exists push pop shift map grep int abs hex ord chr tr eof undef local BEGIN END STDIN STDOUT STDERR ARGV localtime time close";

const PAIRS: Readonly<Record<string, string>> = { "{": "}", "(": ")", "[": "]", "<": ">" };

function skipQuoted(scanner: Scanner, opener: string): boolean {
  let depth = 0;
  for (let char = scanner.next(); char !== undefined; char = scanner.next()) {
    if (char === "\\") scanner.next();
    else if (char === (PAIRS[opener] ?? opener) && depth-- === 0) return true;
    else if (char === opener) depth++;
  }
  return false;
}

/** Whether a Perl one-liner only prints and edits its own input. */
export function perlOnlyFilters(script: string): boolean {
  // These run code from inside a string or a pattern, or change which files are opened.
  if (
    !isKnown(script) ||
    /[@$]\{(?!\w+\})|\(\?\??\{|\(\*\{|[$@]\w*[[{](?![-\w$]*[\]}])|->|[@*]\W*ARGV|ARGV\}?\s*\[|\$\^I|<<(?!>)/.test(
      script,
    )
  ) return false;
  const scanner = new Scanner(script);
  let operand = false;
  /** After a brace or a function that needs no argument, a slash may be a division as well as a pattern. */
  const ambiguous = (): boolean =>
    /(?:\b(?:length|time|shift|pop|eof|lc|uc|int|abs|hex|ord)|\})\s*$/.test(
      script.slice(Math.max(scanner.at - 40, 0), scanner.at),
    );
  while (scanner.take(/\s*/y), !scanner.done) {
    const quoting = scanner.take(/(?:s|tr|y|m|qq|qw|qr|q)(?=[/|#!,:~{(@%])/y) ??
      (/["']/.test(scanner.char) || scanner.char === "/" && !operand ? "" : undefined);
    if (quoting === "" && scanner.char === "/" && ambiguous()) return false;
    if (quoting !== undefined) {
      const opener = scanner.next() ?? "";
      if (!skipQuoted(scanner, opener)) return false;
      if (
        among("s tr y", quoting) &&
        !skipQuoted(scanner, opener in PAIRS ? scanner.take(/\s*\S/y)?.trim() ?? "" : opener)
      ) return false;
      if (!/["']/.test(opener) && !quoting.startsWith("q") && scanner.take(/[a-z]*/y)?.includes("e")) return false;
      operand = true;
    } else if (scanner.take(/[$@%]#?(?:\w+|\{\w+\})(?:\{\w+\})?|\$[.,/&\\]|\d[\d_]*|[)\]]|<(?:STDIN)?>|\+\+|--/y)) {
      operand = true;
    } else {
      const word = scanner.take(/\w+/y);
      if (word === undefined ? !scanner.take(/&&|\/\/?|[-+*=!~<>|.,;:?({}[%^]/y) : !among(WORDS, word)) return false;
      operand = false;
    }
  }
  // After a file handle, what was taken for a division is a pattern.
  return !/\$\w+\s+\/\S/.test(script);
}
