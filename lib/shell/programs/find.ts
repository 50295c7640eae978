import type { EntryTest } from "../../core/effect.ts";
import type { Found } from "../analysis.ts";
import type { Arguments } from "../options.ts";
import { matcher } from "../pattern.ts";
import type { Row } from "../row.ts";
import { Run } from "../run.ts";
import { entryTest, inAnyCase } from "../selection.ts";
import { among, blurred, isKnown, lastName, MORE, NAME, NAMES, single, TEXT, under } from "../value.ts";

/** What is certain of an entry that has passed the tests so far. */
interface Filter extends Pick<Found, "names" | "regular"> {
  /** A folder that it lies below. */
  readonly below?: string;
  /** Folders that it does not lie below. */
  readonly outside?: readonly string[];
  /** Names that it does not have. */
  readonly unnamed?: readonly string[];
  readonly tests?: readonly EntryTest[];
}

const TAKES_VALUE =
  "-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -type -xtype -size " +
  "-perm -user -group -uid -gid -links -inum -samefile -newer -anewer -cnewer -mtime -atime -ctime -mmin -amin -cmin " +
  "-Btime -Bmin -used -fstype -maxdepth -mindepth -regextype -printf -context -flags";

function nameGlob(test: string, glob: string): string[] | undefined {
  if (!isKnown(glob) || /[{}()!\\/]/.test(glob) || test === "-iname" && glob.includes("[")) return undefined;
  return [test === "-name" ? glob : inAnyCase(glob)];
}

/** The names that a `-regex` of endings, such as `.*\.\(a\|b\)`, can match. */
function endingGlobs(regex: string): string[] | undefined {
  const [, endings] = /^\.\*\\\.(\w+|\\?\(\w+(?:\\?\|\w+)*\\?\))\$?$/.exec(regex) ?? [];
  return endings?.match(/\w+/g)?.map((ending) => `*.${ending}`);
}

function passed(filter: Filter, ...test: Parameters<typeof entryTest>): Filter {
  return { ...filter, tests: [...filter.tests ?? [], ...entryTest(...test)] };
}

function either(a: Filter, b: Filter): Filter {
  return {
    names: a.names && b.names && [...new Set([...a.names, ...b.names])],
    regular: a.regular && b.regular,
    tests: a.tests?.filter((test) => b.tests?.includes(test)),
    below: a.below === b.below ? a.below : undefined,
    unnamed: a.unnamed === b.unnamed ? a.unnamed : undefined,
    outside: a.outside === b.outside ? a.outside : undefined,
  };
}

/** Where the entries lie, once tests have picked a folder, or left out what lies directly in the root. */
function narrowed(run: Run, roots: readonly string[], filter: Filter): readonly string[] {
  const { below, outside = [], unnamed = [], names, regular } = filter;
  const [root = ""] = roots.map((path) => path.replace(/\/$/, ""));
  const real = run.real(root);
  if (roots.length > 1 || real === undefined || run.kind(root, false) !== "directory") return roots;
  if (below?.startsWith(`${root}/`)) return [below];
  const yields = (name: string): boolean =>
    !unnamed.includes(name) && (names?.some((glob) => matcher(glob)(name)) ?? true);
  if (
    outside.length + unnamed.length === 0 || !regular && yields(lastName(root)) || run.analysis.files.hasUnlisted(real)
  ) return roots;
  return run.analysis.files.list(real).flatMap((name) => {
    const path = `${root}/${name}`;
    const kind = run.kind(path, false);
    const left = outside.includes(path) || outside.includes(`*/${name}`);
    if (kind === "directory" && !left) return [path];
    return yields(name) && (kind === "file" || !regular) ? [path] : [];
  });
}

/** The folder of a `-path 'FOLDER/*'`. */
function folderOf(test: string | undefined, glob = ""): string | undefined {
  return test === "-path" ? /^((?:\*\/)?[\w./-]+)\/\*$/.exec(glob)?.[1] : undefined;
}

export function find(run: Run): void {
  const words = [...run.args];
  let at = 0;
  while (/^-(?:[HLPEXdsx]+|O\d|D|-)$/.test(words[at] ?? "")) at += words[at] === "-D" ? 2 : 1;
  const follows = words.slice(0, at).some((word) => /[LH]/.test(word)) || words.includes("-follow");
  const first = at;
  while (at < words.length && !/^(?:-.|[(!]$)/.test(words[at] ?? "")) at++;
  const roots = words.includes("-files0-from") ? [NAME] : at > first ? words.slice(first, at) : ["."];
  if (roots.some((root) => root.startsWith(TEXT))) run.unknown();
  let depth: number | undefined;
  const entry = (filter: Filter, absolute = false): string => {
    const from = follows ? roots : narrowed(run, roots, filter);
    const { names, regular, tests = [] } = filter;
    return run.analysis.find({
      roots: absolute ? from.map((root) => under(run.frame.state.cwd, root)) : from,
      follows,
      names,
      regular,
      selection: follows || absolute ? undefined : { depth, tests },
    });
  };
  let printed: Filter | undefined;
  let output: string | undefined;

  const execute = (action: string, filter: Filter): void => {
    const start = at;
    while (at < words.length && words[at] !== ";" && !(words[at] === "+" && words[at - 1] === "{}")) at++;
    const batched = words[at++] === "+";
    const inner = new Run(run.name, run.args, run.frame);
    const moves = action.endsWith("dir");
    if (moves) inner.enter(TEXT);
    const path = entry(filter, moves);
    const argv = words.slice(start, at - 1).flatMap((word) =>
      batched && word === "{}" ? [path, path] : [word.replaceAll("{}", path)]
    );
    // The second start meets what the first one made.
    for (let round = 0; round < 2; round++) inner.start(argv, TEXT);
    output = blurred(`${output ?? ""} ${inner.output}`);
  };
  const primary = (given: Filter): Filter => {
    const word = words[at++] ?? "";
    const negates = word === "!" || word === "-not";
    const filter = negates ? passed(given, words[at] ?? "", words[at + 1], true) : passed(given, word, words[at]);
    if (word === "(") {
      const inner = run.analysis.nest(() => alternatives(filter));
      at++;
      return inner;
    }
    if (negates) {
      const [test, value = ""] = words.slice(at, at + 2);
      const folder = folderOf(test, value);
      run.analysis.nest(() => primary(given));
      if (test === "-name" && /^[\w.-]+$/.test(value)) return { ...filter, unnamed: [...filter.unnamed ?? [], value] };
      if (folder) return { ...filter, outside: [...filter.outside ?? [], folder] };
    } else if (among("-exec -execdir -ok -okdir", word)) execute(word, filter);
    else if (word === "-delete") {
      // Removing an empty directory changes no more files than making one does.
      const hollow = !follows && filter.tests?.some(({ of }) => of === "empty") &&
        filter.tests.some(({ of, value }) => of === "type" && value === "d");
      if (hollow) { for (const root of roots) run.write(root, { change: "mkdir" }); }
      else run.write(entry(filter), { change: "remove", replaces: true });
    } else if (among("-fprint -fprint0 -fls -fprintf", word)) {
      run.write(words[at] ?? "");
      at += word === "-fprintf" ? 2 : 1;
    } else if (word === "-print" || word === "-print0") printed = printed ? either(printed, filter) : filter;
    else if (among(TAKES_VALUE, word) || /^-newer\w\w$/.test(word)) {
      const value = words[at++] ?? "";
      if (word === "-printf") output = blurred(`${output ?? ""} ${value}`);
      if (word === "-name" || word === "-iname") return { ...filter, names: filter.names ?? nameGlob(word, value) };
      if (folderOf(word, value)) return { ...filter, below: folderOf(word, value) };
      if (word === "-regex") return { ...filter, names: filter.names ?? endingGlobs(value) };
      // The last one holds for the whole expression.
      if (word === "-maxdepth" && /^\d+$/.test(value) && !words.includes(word, at)) depth = Number(value);
      if (word === "-type" && value === "f") return { ...filter, regular: !follows };
    } else if (word === "-ls") output = TEXT;
    else if (word.startsWith(TEXT) || word.startsWith("-") && !isKnown(word)) run.unknown();
    return filter;
  };
  const alternatives = (given: Filter): Filter => {
    let all: Filter | undefined;
    do {
      let filter = given;
      while (at < words.length && !among("-o -or , )", words[at] ?? "")) filter = primary(filter);
      all = all ? either(all, filter) : filter;
    } while (at < words.length && words[at] !== ")" && ++at);
    return all;
  };
  const passing = alternatives({});
  if (at < words.length) run.unknown();
  run.output = output === undefined ? entry(printed ?? passing) + MORE : blurred(`${output} `);
}

/** The words that xargs reads; holes are given twice. */
function inputWords(input: string, args: Arguments, wholeLines: boolean): string[] {
  if (input.includes(TEXT)) return [TEXT, TEXT];
  const separator = args.has("-0 --null") ? "\0" : args.value("-d --delimiter")?.replace("\\n", "\n");
  if (separator === undefined && /["'\\]/.test(input) || (separator?.length ?? 1) !== 1) return [TEXT, TEXT];
  return input.split(separator ?? (wholeLines ? /\n[ \t]*/ : /[ \t\n]+/)).filter(Boolean)
    .flatMap((word) => word.includes(MORE) ? Array(2).fill(single(word).trim()) : [word]);
}

function xargs(run: Run, args: Arguments): void {
  const command = args.operands.length > 0 ? args.operands : ["echo"];
  const mark = args.value("-I -J -i --replace") ?? (args.has("-i --replace") ? "{}" : undefined);
  const input = args.has("-a --arg-file") ? run.contents(args.values("-a --arg-file").slice(-1)) : run.input;
  const words = inputWords(mark ? input.trimStart() : input, args, mark !== undefined);
  const size = Number(args.value("-n --max-args") ?? Infinity);
  if (mark) {
    for (const word of new Set(words)) run.start(command.map((arg) => arg.split(mark).join(word)), TEXT);
  } else if (args.has("-L -l --max-lines -s --max-chars -E -e") || !(size >= 1)) {
    run.start([...command, ...Array(2).fill(single(blurred(input)))], TEXT);
  } else {
    for (let i = 0; i === 0 || i < words.length; i += size) run.start([...command, ...words.slice(i, i + size)], TEXT);
  }
  run.output = blurred(run.output);
}

export const XARGS: Row = {
  style: "gnu",
  stops: true,
  values:
    "-a -d -E -I -J -L -n -P -R -S -s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var",
  attached: "-e -i -l --eof --replace --max-lines",
  flags: "--null",
  does: xargs,
};

/** Everything after `-x` or `-X` is a command, whose options are not fd's. */
export function fd(run: Run): void {
  const at = run.args.findIndex((word) => /^(?:-[HIusigFaLp01]*[xX]|--exec(?:-batch)?(?:=|$))/.test(word));
  if (run.args.slice(0, at < 0 ? undefined : at).some((word) => word.startsWith(TEXT))) run.unknown();
  run.output = NAMES;
  if (at < 0) return;
  const attached = /^(?:--exec(?:-batch)?=?|-\w*?[xX])(.*)/.exec(run.args[at] ?? "")?.[1];
  const rest = [...attached ? [attached] : [], ...run.args.slice(at + 1)];
  const end = rest.indexOf(";");
  if (end >= 0 && end < rest.length - 1) run.unknown();
  const command = rest.slice(0, end < 0 ? undefined : end);
  const argv = command.map((word) => word.replace(/\{(?:\/\/|\/\.?|\.)?\}/g, NAME));
  run.start(argv.some((word) => word.includes(NAME)) ? argv : [...argv, NAME, NAME], TEXT);
}
