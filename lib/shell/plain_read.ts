// Loading the Bash parser is most of what a shell call costs, and about half of them are a few readers with literal
// arguments. This recognises those and nothing else; a test holds it to a subset of what the full analysis passes.

const MAX_LENGTH = 4096;

/** An operator, a redirection of stderr that writes no file, or a word that the shell only unquotes or globs. */
const TOKEN =
  / *(?:(\|\|?|&&|;)|2>(?:&1|\/dev\/null)(?=[ |;]|&&|$)|((?:[\w./:=,@+*~-]|'[^']*'|"(?:[^"$`\\!]|\\[^"$`\\])*")+)(?=[ |;&]|$))/y;

/** No argument makes these write or run anything. */
const READERS = /^(?:cat|ls|grep|head|tail|wc|echo|pwd|cd|nl|cut|tr|diff|jq|which|stat|true)$/;

/** What these may be given: their first words, and any options after them. */
const PICKY: Readonly<Record<string, readonly [start: RegExp, option: RegExp]>> = {
  rg: [/^/, /^-(?:[ABCFSceghilmnotuvw]+\d*|-(?:files|glob|hidden|type))$/],
  sort: [/^/, /^-[Vfhnru]+$/],
  sed: [/^-n\n\d+(?:,\d+)?p(?:\n|$)/, /^-n$/],
  git: [
    /^(?:status|log|diff|show)(?:\n|$)/,
    /^-(?:\d+|[bnps]+|-|-(?:oneline|stat|short|branch|cached|staged|porcelain|name-only))$/,
  ],
};

function reads([program = "", ...typed]: readonly string[], overridden: readonly string[]): boolean {
  if (overridden.some((prefix) => prefix.includes(program))) return false;
  if (READERS.test(program)) return true;
  const [start, option] = Object.hasOwn(PICKY, program) && PICKY[program] || [];
  // A glob could match a file that is named like an option.
  if (!start || typed.some((word) => /^[^'"]*\*|\*[^'"]*$|['"].*['"].*['"]/.test(word))) return false;
  const words = typed.map((word) => word.replace(/['"]/g, ""));
  return start.test(words.join("\n")) && words.every((word) => !word.startsWith("-") || option?.test(word));
}

/** Whether a Bash command is plainly a read. `overridden` are prefixes that the project gives another meaning. */
export function isPlainRead(command: string, overridden: readonly string[]): boolean {
  if (command.length > MAX_LENGTH || /[^ -~\u00a0-\ufdcf]/.test(command)) return false;
  let words: string[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < command.length;) {
    const [token, operator, word] = TOKEN.exec(command) ?? [];
    if (token === undefined || (operator && !reads(words, overridden))) return false;
    if (operator) words = [];
    else if (word) words.push(word);
  }
  return reads(words, overridden);
}
