import { among, isKnown } from "../value.ts";

const WORDS =
  "print printf say sprintf if unless else elsif while until for foreach my next last exit and or not x eq ne " +
  "lt gt le ge cmp chomp chop length lc uc ucfirst lcfirst substr index join split reverse sort keys values scalar defined " +
  "exists push pop shift map grep int abs hex ord chr tr eof undef local BEGIN END STDIN STDOUT STDERR ARGV localtime time";

const PAIRS: Readonly<Record<string, string>> = { "{": "}", "(": ")", "[": "]", "<": ">" };

/** Whether a Perl one-liner only prints and edits its own input. */
export function perlOnlyFilters(script: string): boolean {
  // These run code from inside a string or a pattern, or change which files are opened.
  if (
    !isKnown(script) ||
    /[@$]\{(?!\w+\})|\(\?\??\{|\(\*\{|[$@]\w*[[{](?![-\w$]*[\]}])|->|@\W*ARGV|ARGV\}?\s*\[|\$\^I|<<(?!>)/.test(script)
  ) return false;
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const match = pattern.exec(script)?.[0];
    at += match?.length ?? 0;
    return match;
  };
  const body = (opener: string): boolean => {
    for (let depth = 0; at < script.length; at++) {
      if (script[at] === "\\") at++;
      else if (script[at] === (PAIRS[opener] ?? opener) && depth-- === 0) return ++at > 0;
      else if (script[at] === opener) depth++;
    }
    return false;
  };
  let operand = false;
  while (take(/\s*/y), at < script.length) {
    const quoting = take(/(?:s|tr|y|m|qq|qw|qr|q)(?=[/|#!,:~{(@%])/y) ??
      (/["']/.test(script[at] ?? "") || script[at] === "/" && !operand ? "" : undefined);
    if (quoting !== undefined) {
      const opener = script[at++] ?? "";
      if (!body(opener)) return false;
      if (among("s tr y", quoting) && !body(opener in PAIRS ? take(/\s*\S/y)?.trim() ?? "" : opener)) return false;
      if (!/["']/.test(opener) && !quoting.startsWith("q") && take(/[a-z]*/y)?.includes("e")) return false;
      operand = true;
    } else if (take(/[$@%]#?(?:\w+|\{\w+\})(?:\{\w+\})?|\$[.,/&\\]|\d[\d_]*|[)\]]|<(?:STDIN)?>|\+\+|--/y)) {
      operand = true;
    } else {
      const word = take(/\w+/y);
      if (word === undefined ? !take(/&&|\/\/?|[-+*=!~<>|.,;:?({}[%^]/y) : !among(WORDS, word)) return false;
      operand = false;
    }
  }
  // In case a division was taken for a pattern, or the reverse.
  return !/\b(?:length|time|shift|pop|eof|lc|uc|int|abs|hex|ord)\s*\/|\}\s*\/|\$\w+\s+\/\S/.test(script);
}
