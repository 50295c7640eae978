import type { EntryTest, Selection } from "../../core/effect.ts";
import type { Arguments } from "../options.ts";
import { isPattern } from "../pattern.ts";
import type { Row } from "../row.ts";
import { Run } from "../run.ts";
import { entryTest, hasType, mayBeNamed, named, namesOf, valuesIn } from "../selection.ts";
import { among, blurred, isKnown, lastName, MORE, NAME, NAMES, single, TEXT, under } from "../value.ts";

/** The tests that an entry has passed so far. */
type Filter = readonly EntryTest[];

const TAKES_VALUE =
  "-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -type -xtype -size " +
  "-perm -user -group -uid -gid -links -inum -samefile -newer -anewer -cnewer -mtime -atime -ctime -mmin -amin -cmin " +
  "-Btime -Bmin -used -fstype -maxdepth -mindepth -regextype -printf -context -flags";

function either(a: Filter, b: Filter): Filter {
  const shared = a.filter((test) => b.includes(test));
  const [first, second] = [a, b].map((tests) => namesOf({ tests }));
  return [...shared, ...first && second && first !== second && named([...new Set([...first, ...second])])?.tests || []];
}

/** Where the entries lie, once tests have picked a folder, or left out what lies directly in the root. */
function narrowed(run: Run, roots: readonly string[], selection: Selection): readonly string[] {
  const folders = (negated: boolean): string[] =>
    valuesIn(selection, "path", negated).flat().flatMap((glob) => /^((?:\*\/)?[\w./-]+)\/\*$/.exec(glob)?.[1] ?? []);
  const [below, outside, regular] = [folders(false).at(-1), folders(true), hasType(selection, "f")];
  const [root = ""] = roots.map((path) => path.replace(/\/$/, ""));
  const real = run.real(root);
  if (roots.length > 1 || real === undefined || run.kind(root, false) !== "directory") return roots;
  if (below?.startsWith(`${root}/`)) return [below];
  const leavesOut = outside.length > 0 || valuesIn(selection, "name", true).flat().some((glob) => !isPattern(glob));
  if (!leavesOut || !regular && mayBeNamed(selection, lastName(root)) || run.analysis.files.hasUnlisted(real)) {
    return roots;
  }
  return run.analysis.files.list(real).flatMap((name) => {
    const path = `${root}/${name}`;
    const kind = run.kind(path, false);
    const left = outside.includes(path) || outside.includes(`*/${name}`);
    if (kind === "directory" && !left) return [path];
    return mayBeNamed(selection, name) && (kind === "file" || !regular) ? [path] : [];
  });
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
  const full = (root: string): string => under(run.frame.state.cwd, root);
  const entry = (tests: Filter, absolute = false): string => {
    if (follows) {
      return run.analysis.find({
        roots: absolute ? roots.map(full) : roots,
        follows,
        selection: named(namesOf({ tests })),
      });
    }
    const from = narrowed(run, roots, { tests });
    const selection = absolute ? { tests: tests.filter(({ of }) => of !== "path") } : { depth, tests };
    return run.analysis.find({ roots: absolute ? from.map(full) : from, selection });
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
    const filter = [
      ...given,
      ...negates ? entryTest(words[at] ?? "", words[at + 1], true) : entryTest(word, words[at]),
    ];
    if (word === "(") {
      const inner = run.analysis.nest(() => alternatives(filter));
      at++;
      return inner;
    }
    if (negates) run.analysis.nest(() => primary(given));
    else if (among("-exec -execdir -ok -okdir", word)) execute(word, filter);
    else if (word === "-delete") {
      // Removing an empty directory changes no more files than making one does.
      const hollow = !follows && filter.some(({ of }) => of === "empty") && hasType({ tests: filter }, "d");
      if (hollow) { for (const root of roots) run.write(root, { change: "mkdir" }); }
      else run.write(entry(filter), { change: "remove", replaces: true });
    } else if (among("-fprint -fprint0 -fls -fprintf", word)) {
      run.write(words[at] ?? "");
      at += word === "-fprintf" ? 2 : 1;
    } else if (word === "-print" || word === "-print0") printed = printed ? either(printed, filter) : filter;
    else if (among(TAKES_VALUE, word) || /^-newer\w\w$/.test(word)) {
      const value = words[at++] ?? "";
      if (word === "-printf") output = blurred(`${output ?? ""} ${value}`);
      // The last one holds for the whole expression.
      if (word === "-maxdepth" && /^\d+$/.test(value) && !words.includes(word, at)) depth = Number(value);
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
  const passing = alternatives([]);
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
  const words = inputWords(
    mark ? input.trimStart() : args.has("-0 -d --null --delimiter") ? input : run.analysis.split(input),
    args,
    mark !== undefined,
  );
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
