import { LimitReached } from "./analysis.ts";
import { among, isKnown, TEXT } from "./value.ts";

const MAX_OPTIONS = 10_000;

/** How a program reads its options. Lists are separated by spaces; an option in none of them is a flag. */
export interface Syntax {
  /** Options that take a value, attached or as the next word. */
  readonly values?: string;
  /** Options whose value, if any, is attached. */
  readonly attached?: string;
  /** Flags that must be known by name: to be abbreviated, or not to be taken for an abbreviation. */
  readonly flags?: string;
  /** `gnu` lets long options be abbreviated. `words` has no clusters: `-run` is one option, the same as `--run`. */
  readonly style?: "gnu" | "words";
  /** Options end at the first operand. */
  readonly stops?: boolean;
}

interface Option {
  readonly name: string;
  readonly value?: string;
}

export class Arguments {
  options: Option[] = [];
  operands: string[] = [];
  /** How many operands came before `--`, if there was one. */
  dashes?: number;
  /** A word that cannot be told stands where it could be any option. */
  vague = false;

  has(names: string | undefined): boolean {
    return this.options.some(({ name }) => among(names, name));
  }

  values(names: string | undefined): string[] {
    return this.options.flatMap(({ name, value }) => value !== undefined && among(names, name) ? [value] : []);
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }
}

function fullName(name: string, { values = "", attached = "", flags = "", style }: Syntax): string {
  if (style === "words") return name.replace(/^--/, "-");
  if (style !== "gnu") return name;
  const known = `${flags} ${attached} ${values}`.split(" ");
  return known.includes(name) ? name : known.find((option) => option.startsWith(name)) ?? name;
}

export function parseArguments(words: readonly string[], syntax: Syntax): Arguments {
  const args = new Arguments();
  let i = 0;
  const push = (name: string, value?: string): void => {
    if (args.options.length > MAX_OPTIONS) throw new LimitReached();
    args.vague ||= !isKnown(name);
    const takes = among(syntax.values, name);
    if (takes || value !== "false") args.options.push({ name, value: value ?? (takes ? words[i++] : undefined) });
  };
  for (let word = words[i++]; word !== undefined; word = words[i++]) {
    if (word === "--") {
      args.dashes = args.operands.length;
      break;
    } else if (word.length < 2 || !word.startsWith("-")) {
      // A hole may be empty, and leave the dash after it in front.
      args.vague ||= word.startsWith(TEXT) || /^\uFDD1+-/.test(word);
      args.operands.push(word);
      if (syntax.stops) break;
    } else if (word.startsWith("--") || syntax.style === "words") {
      const at = word.indexOf("=");
      push(fullName(at < 0 ? word : word.slice(0, at), syntax), at < 0 ? undefined : word.slice(at + 1));
    } else if (/^-\uFDD2$/.test(word)) push("-0");
    else {
      for (let at = 1; at < word.length; at++) {
        const name = `-${word[at]}`;
        const takes = among(syntax.values, name) || among(syntax.attached, name);
        push(name, takes && word.slice(at + 1) || undefined);
        if (takes) break;
      }
    }
  }
  args.operands = args.operands.concat(words.slice(i));
  if (args.has("--no-dry-run --no-check")) {
    args.options = args.options.filter(({ name }) => !among("-n --dry-run --check", name));
  }
  return args;
}
