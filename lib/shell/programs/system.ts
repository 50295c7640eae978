import { GIT, keepsToGit } from "../git/git.ts";
import type { Arguments } from "../options.ts";
import { type Action, lookUp, type Table } from "../row.ts";
import type { Run } from "../run.ts";
import type { Writing } from "../targets.ts";
import { among, isKnown, NUMBER, parentOf, TEXT, under } from "../value.ts";
import { CP, INSTALL, LN, MV, RSYNC, SCP } from "./copy.ts";
import { applyPatch, PATCH } from "./patches.ts";
import { TEXT_TOOLS } from "./text.ts";

function writesOperands(how: Writing = {}): Action {
  return (run, { operands }) => operands.forEach((path) => run.write(path, how));
}

function rm(run: Run, args: Arguments): void {
  const reach = args.has("-r -R --recursive") || run.name !== "rm" ? "tree" : "file";
  for (const path of args.operands) run.write(path, { change: "remove", reach, replaces: true });
}

/** chmod, chown and chgrp. A mode such as `-x` looks like an option. */
function changeMode(run: Run, args: Arguments): void {
  const modeIsOption = args.has("--reference") ||
    run.name === "chmod" && args.has("-r -w -x -X -s -t -u -g -o -0 -1 -2 -3 -4 -5 -6 -7");
  const grants = run.name === "chmod" && !modeIsOption && /^(?:[ugoa]*\+[rwxX]+,?)+$/.test(args.operands[0] ?? "");
  for (const path of args.operands.slice(modeIsOption ? 0 : 1)) {
    if (!args.has("-R --recursive")) run.write(path, { replaces: args.has("-h --no-dereference") });
    else if (args.has("-L")) run.write(run.analysis.find({ roots: [path], follows: true }));
    else run.write(path, { reach: "tree", change: grants ? "format" : "edit" });
  }
}

/** The name keeps its Xs, which is as good as any that `mktemp` may pick. */
function mktemp(run: Run, args: Arguments): void {
  const { analysis } = run;
  const [template] = args.operands;
  const temporary = template === undefined || args.has("-t -p --tmpdir");
  const directory = args.value("-p --tmpdir") ?? run.variable("TMPDIR") ?? analysis.temporaryDirectory;
  const name = `${template ?? "tmp.XXXXXX"}${analysis.site}${args.value("--suffix") ?? ""}`;
  const path = temporary ? under(directory, name) : name;
  run.output = `${path}\n`;
  if (args.has("-u --dry-run")) return;
  // When it fails it prints nothing, and "$tmp/x" then lies elsewhere.
  if (!temporary && run.kind(parentOf(path)) !== "directory") run.output = TEXT;
  run.write(path, { change: args.has("-d --directory") ? "mkdir" : "edit" });
  if (args.has("-d --directory")) analysis.temporaries.add(run.real(path) ?? "");
}

/** Line editors are understood only when every command is a plain one that stays in the named file. */
function ed(run: Run, { operands: [file = ""] }: Arguments): void {
  let typing = false;
  const commands = run.input.split("\n").filter((line) => {
    const wasTyping = typing;
    typing = typing ? line !== "." : /^[\d$,.]*[aic]$/.test(line);
    // After a failed address, ed takes the text for commands.
    return !(wasTyping || typing) || /^[\d$,.;%+-]*(?:!|[wWeEfr] |[gv]\/)/.test(line);
  });
  const plain =
    /^(?:[\d$,.;%+-]|\/[^/\\[]*\/)*(?:[dpnlj=qQHu]|wq?|s([/|#])(?:(?!\1)[^\\]|\\.)*\1(?:(?!\1)[^\\]|\\.)*\1[gp\d]*)?$/;
  if (!isKnown(run.input) || file.startsWith("!") || !commands.every((line) => plain.test(line))) run.unknown();
  if (!isKnown(run.input) || commands.some((line) => /(?:^[\d$,.;%+-]*w|wq?$)/i.test(line))) run.write(file);
}

/** An editor can run anything, and most likely writes the files that it opens. */
function editor(run: Run, { operands }: Arguments): void {
  run.unknown();
  for (const path of operands) if (run.kind(path) === "file") run.write(path);
}

/** Programs that work on files. */
const SYSTEM: Table = {
  "rm trash trash-put": { style: "gnu", flags: "--recursive", does: rm },
  "unlink rmdir": writesOperands({ change: "remove", replaces: true }),
  mkdir: { style: "gnu", values: "-m --mode", does: writesOperands({ change: "mkdir" }) },
  mkfifo: { style: "gnu", values: "-m --mode", does: writesOperands() },
  touch: {
    style: "gnu",
    values: "-d -r -t -A --date --reference --time",
    when: { "-h --no-dereference": writesOperands({ replaces: true }) },
    does: writesOperands(),
  },
  truncate: { style: "gnu", values: "-s -r --size --reference", does: writesOperands() },
  fallocate: { style: "gnu", values: "-l -o --length --offset", does: writesOperands() },
  shred: {
    style: "gnu",
    values: "-n -s --iterations --size --random-source",
    does: (run, args) => {
      for (const path of args.operands) run.write(path);
      if (args.has("-u --remove")) rm(run, args);
    },
    flags: "--remove",
  },
  "sponge dos2unix unix2dos": writesOperands(),
  "chmod chown chgrp": {
    style: "gnu",
    values: "--reference --from",
    flags: "--recursive --no-dereference",
    does: changeMode,
  },
  "cp gcp": CP,
  "mv gmv": MV,
  "ln link": LN,
  install: INSTALL,
  rsync: RSYNC,
  scp: SCP,
  dd: (run, { operands }) => {
    for (const word of operands) {
      if (word.startsWith("of=")) run.write(word.slice(3));
      else if (!/^[a-z]+=/.test(word)) run.unknown("target");
    }
  },
  mktemp: { style: "gnu", values: "-p --suffix", attached: "--tmpdir", flags: "--directory --dry-run", does: mktemp },
  patch: PATCH,
  "apply_patch applypatch": { does: applyPatch, stops: true },
  "ed red": { values: "-p --prompt", does: ed },
  "vi vim nvim ex view nano emacs": { values: "-c -u -S --cmd --eval", does: editor },
  "kill pkill killall": {
    when: { "-0 -l": "read" },
    does: (run, { operands }) => operands.every((job) => job.startsWith("%") || job === NUMBER) || run.as("remote"),
  },
};

/** The programs that most commands keep to. */
export const BASE: Table = { git: GIT, ...TEXT_TOOLS, ...SYSTEM };

/** The words with which a program of the base table may start another. A word that cannot be told could be one. */
const STARTING: Readonly<Record<string, RegExp>> = {
  "find gfind": /^-(?:exec|ok)|\uFDD0/,
  "fd fdfind": /^-\w*x|^--exec|\uFDD0/i,
  "awk gawk mawk nawk": /system|\||^-f|^--fi|\uFDD0/,
  xargs: /^/,
};

/** Whether the base table tells all that a command does. */
export function keepsToBase([name = "", ...words]: readonly string[]): boolean {
  if (name === "git") return keepsToGit(words);
  const starts = Object.entries(STARTING).find(([names]) => among(names, name))?.[1];
  return lookUp(BASE, name) !== undefined && !words.some((word) => starts?.test(word));
}
