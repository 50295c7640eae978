import type { Found } from "../analysis.ts";
import { type Arguments, parseArguments } from "../options.ts";
import type { Run } from "../run.ts";
import { named, REGULAR } from "../selection.ts";
import {
  among,
  blurred,
  isKnown,
  lastName,
  MORE,
  NAME,
  NAMES,
  NUMBER,
  NUMBERED_LINES,
  parentOf,
  single,
  TEXT,
} from "../value.ts";

// Programs that no argument can make write a file or run another program, grouped by what they print.
const SILENT = ": true false test [ sleep wait sync clear umask ulimit unalias disown";
const NAMING = "ls dir vdir which whereis type whoami id groups uname nproc getconf tty logname du df stat realpath " +
  "readlink md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum md5 shasum pgrep pidof uuidgen " +
  "sw_vers locale where cygpath wslpath";
const FILTERS = "cat head tail tac nl cut tr rev fold fmt expand unexpand column paste";
const GREPS = "grep egrep fgrep ggrep zgrep zegrep zfgrep bzgrep xzgrep";
const OTHERS =
  "comm join cmp od hexdump hd strings pr tsort numfmt factor expr bc cal yes printenv ps free uptime who w " +
  "users last lsof netstat vmstat iostat lscpu lsblk lsusb lspci lsmod lsb_release findmnt getent jobs dirs times help " +
  "tput zcat gzcat bzcat xzcat zstdcat lzcat zipinfo nm objdump readelf otool size c++filt colrm col look base32 basenc " +
  "lsattr getfacl namei pathchk apropos whatis mdfind mdls vm_stat pstree top gojq dig nslookup host ping pbpaste " +
  "diffstat colordiff zdiff zcmp zipgrep zless ldd tokei pwdx";

export function isReader(name: string): boolean {
  return among(
    `${SILENT} ${NAMING} ${FILTERS} ${GREPS} ${OTHERS} echo printf pwd basename dirname jq wc seq diff`,
    name,
  );
}

/** Whether a program's globs need not be looked up on the disk. */
export function ignoresPaths(name: string): boolean {
  return among(`${NAMING} ${FILTERS} ${GREPS} echo wc diff`, name);
}

function escapes(text: string): string {
  const known: Readonly<Record<string, string>> = { n: "\n", t: "\t", "\\": "\\", "0": "\0" };
  return text.replace(
    /\\(0(?!\d)|.)/gs,
    (_, char: string) => char === "0" || /[nt\\]/.test(char) ? known[char] ?? TEXT : TEXT,
  );
}

function echo(args: readonly string[]): string {
  const count = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, count < 0 ? undefined : count).join("");
  const text = count < 0 ? "" : args.slice(count).join(" ");
  // Without -e, whether a backslash is an escape depends on the shell.
  return (flags.includes("e") ? escapes(text) : text.replaceAll("\\", TEXT)) + (flags.includes("n") ? "" : "\n");
}

function printf(words: readonly string[]): string {
  const [format = "", ...args] = words[0] === "--" ? words.slice(1) : words;
  if (format.length * args.length > 1e5) return TEXT;
  let [output, used] = ["", 0];
  do {
    output += escapes(format).replace(/%[^a-zA-Z%]{0,20}./gs, (spec) => {
      if (spec === "%%") return "%";
      const value = args[used++] ?? "";
      return spec === "%s" ? value : spec.endsWith("d") ? NUMBER : TEXT;
    });
  } while (used > 0 && used < args.length);
  return output;
}

/** What a search prints with `-l`. A whole project stays unknown: it is unlikely that every file in it matches. */
export function matchingFiles(run: Run, roots: readonly string[], how: Omit<Found, "roots"> = {}): string {
  const narrow = roots.length > 0 && roots.every((root) => run.real(root) !== undefined && !run.holdsRoot(root));
  // A search goes into a symlink to a directory when that is named.
  const entered = roots.map((root) => run.kind(root) === "directory" ? `${root}/` : root);
  return narrow ? run.analysis.find({ roots: entered, ...how }) + MORE : NAMES;
}

/** The files of a lone `folder/*.ext` that was not looked up. */
function globbedFiles(run: Run, words: readonly string[]): string | undefined {
  const [, directory, glob] = /^\uFDD1([\w./-]+)\/(\*\.\w+)$/.exec(words.join(" ")) ?? [];
  return directory && glob ? matchingFiles(run, [directory], { selection: named([glob]) }) : undefined;
}

const MAX_FILES = 300;

/** The files at the top of the project and in its dot-folders, which is where its settings and hooks lie. */
function settingsFiles(run: Run, skipped: readonly string[]): string[] {
  const within = (folder: string, depth: number): string[] =>
    run.analysis.files.list(`${run.context.root}/${folder}.`).slice(0, MAX_FILES).flatMap((name) => {
      const kind = run.kind(folder + name, false);
      const enters = depth < 2 && (folder + name).startsWith(".") && !skipped.includes(name) && name !== "objects";
      return kind === "file"
        ? [folder + name]
        : kind === "directory" && enters
        ? within(`${folder}${name}/`, depth + 1)
        : [];
    });
  return within("", 0).slice(0, MAX_FILES);
}

/** What a search of the whole project lists: the settings files that hold its pattern as it is, and any others. */
function nearbyMatches(run: Run, args: Arguments): string {
  if (args.has("-g -t -T -v --glob --iglob --type --include --exclude --invert-match")) return NAMES;
  const pattern = args.value("-e --regexp") ?? args.operands[0] ?? "";
  const hidden = run.name.endsWith("grep") || args.has("--hidden");
  const matches = settingsFiles(run, args.values("--exclude-dir")).filter((path) =>
    (hidden || !path.startsWith(".")) && !path.endsWith(".sample") && run.read(path)?.includes(pattern)
  );
  return [...matches, NAMES].join(args.has("-Z -0 -z --null") ? "\0" : "\n");
}

/** What grep and its kin print. */
export function searchOutput(run: Run, args: Arguments, recursive: boolean): string {
  const files = args.operands.slice(args.has("-e -f --regexp --file --files") ? 0 : 1);
  if (args.has("-l --files-with-matches --files-without-match --files")) {
    const follows = args.has("-R -L --dereference-recursive --follow");
    const everywhere = recursive && !args.has("--files --files-without-match") && /^(?:\.\/?)?$/.test(files.join());
    if (everywhere && run.cwd === run.context.root && run.analysis.looksCloser()) {
      return nearbyMatches(run, args);
    }
    return globbedFiles(run, files) ??
      matchingFiles(run, files, { follows, selection: { tests: follows ? [] : [REGULAR] } });
  }
  if (args.has("-c --count")) return files.length > 1 || recursive ? NAMES : NUMBER;
  if (args.has("-n --line-number")) return NUMBERED_LINES;
  const only = args.has("-o --only-matching");
  if (only && /^(?!.*(?:\.[*+]|\[\^|[ |]))(?:\w|\[[\da-z]-)/.test(args.operands[0] ?? "")) return NAMES;
  if (files.length > 0 || recursive) return TEXT;
  // A closer look is after files that are likely to be written, which those that must pass a filter are not.
  return blurred(only || run.analysis.close ? `${run.input} ` : run.input);
}

/** The part of `name:text` lines before the colon is a name or a number. */
export function firstField(input: string): string {
  return input === NUMBERED_LINES ? NAMES : blurred(`${input} `);
}

function filter(run: Run): string {
  const { name, args } = run;
  let { input } = run;
  if (name === "nl" || name === "cat" && args[0] === "-n") return NUMBERED_LINES;
  if (name === "tr") return args.slice(-1).some((set) => /^-|-$|\\\d\d/.test(set)) ? TEXT : blurred(`${input} `);
  const parsed = parseArguments(args, { values: name === "cat" ? "" : "-n -c -d -f -b -w -s" });
  const whole = name === "cat" && parsed.options.length === 0;
  if (parsed.operands.some((operand) => operand !== "-")) {
    input = run.contents(parsed.operands);
    // A part of a file is only known to be harmless when that is a list of names.
    if (!whole && /[^\w./@\n-]/.test(input)) return TEXT;
  }
  if (whole) return input;
  if (name === "cut" && parsed.value("-d") === ":" && /^[12]$/.test(parsed.value("-f") ?? "")) return firstField(input);
  if (!among("head tail tac", name) || parsed.has("-c")) return blurred(`${input} `);
  const lines = blurred(input);
  return /^-(?:n ?)?1$/.test(args.join(" ")) ? single(lines) : lines;
}

function pathPart({ name, args }: Run): string {
  const [path = "", suffix = ""] = args;
  if (args.length > (name === "dirname" ? 1 : 2) || path.startsWith("-") || !isKnown(path + suffix)) return NAME;
  if (name === "dirname") return parentOf(path.replace(/(?<=[^/])\/$/, ""));
  const base = lastName(path) || path;
  return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

export function readerOutput(run: Run): string {
  const { name, args } = run;
  if (among(FILTERS, name)) return filter(run);
  if (among(GREPS, name)) {
    const values = "-e -f -m -A -B -C -d -D --regexp --file --include --exclude --exclude-dir --max-count";
    const parsed = parseArguments(args, { values });
    return searchOutput(run, parsed, parsed.has("-r -R --recursive"));
  }
  if (name === "jq") {
    return args.filter((arg) => !arg.startsWith("-")).length === 1 && !/"\s*-/.test(args.join())
      ? blurred(`${run.input} `)
      : TEXT;
  }
  if (name === "echo") return echo(args);
  if (name === "printf") return printf(args);
  if (name === "pwd") return `${(args.includes("-P") ? run.cwd : run.frame.state.cwd)?.replace(TEXT, NAME) ?? NAME}\n`;
  if (name === "basename" || name === "dirname") return `${pathPart(run)}\n`;
  const resolves = name === "realpath"
    ? args.length === 1
    : name === "readlink" && args.length === 2 && args[0] === "-f";
  if (resolves) return `${run.real(args.at(-1) ?? "") ?? NAME}\n`;
  if (name === "ls") return globbedFiles(run, args) ?? NAMES;
  if (name === "wc") return args.every((arg) => arg.startsWith("-")) ? NUMBER : NAMES;
  if (name === "seq") return args.every((arg) => /^[\d\uFDD2]+$/.test(arg)) ? NUMBER + MORE : TEXT;
  if (among(SILENT, name)) return "";
  if (among(NAMING, name)) return among("du stat", name) ? NAMES : NAME;
  return TEXT;
}
