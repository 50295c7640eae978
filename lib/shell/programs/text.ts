import type { Arguments } from "../options.ts";
import type { Row, Table } from "../row.ts";
import type { Run } from "../run.ts";
import { awkEffects } from "../scripts/awk.ts";
import { sedWrites } from "../scripts/sed.ts";
import { named } from "../selection.ts";
import { blurred, NAME, NUMBER, TEXT } from "../value.ts";
import { fd, find, XARGS } from "./find.ts";
import { firstField, searchOutput } from "./readers.ts";

/** Replaces each file by an edited copy, keeping the old one under `suffix`. */
export function editInPlace(run: Run, files: readonly string[], suffix = "", replaces = true): void {
  if (/[*/]/.test(suffix)) run.unknown("target");
  for (const file of files) {
    run.write(file, { replaces });
    if (suffix) run.write((replaces ? file : run.real(file) ?? TEXT) + suffix, { replaces: true });
  }
}

/** The script, from options or the first operand, and the operands that are left. */
function scriptOf(run: Run, args: Arguments, inline: string, fromFile: string): [string, string[]] {
  if (!args.has(`${inline} ${fromFile}`)) return [args.operands[0] ?? "", args.operands.slice(1)];
  const pieces = args.options.flatMap(({ name, value = "" }) =>
    inline.split(" ").includes(name) ? [value] : fromFile.split(" ").includes(name) ? [run.read(value) ?? TEXT] : []
  );
  return [pieces.join("\n"), args.operands];
}

/** What a script makes of its input holds no options, unless the script itself spells one. */
function edited(run: Run, script: string, files: readonly string[]): string {
  return files.length > 0 || /[\s"/|#,]-[a-z-]|\\[xod0]/i.test(script) ? TEXT : blurred(`${run.input} `);
}

function sed(run: Run, args: Arguments): void {
  const inPlace = args.has("-i -I --in-place");
  let suffix = args.value("-i -I --in-place");
  // BSD sed takes the suffix as a word of its own.
  const next = run.args[run.args.findIndex((word) => /^-[nErsu]*[iI]$/.test(word)) + 1];
  const separate = next === "" || /^\.\w+$/.test(next ?? "") && run.kind(next ?? "") === "missing";
  if (inPlace && suffix === undefined && separate && args.operands[0] === next) suffix = args.operands.shift();
  const [script, files] = scriptOf(run, args, "-e --expression", "-f --file");
  const writes = sedWrites(script);
  if (!writes) run.unknown();
  for (const path of writes ?? []) run.write(path);
  if (inPlace) editInPlace(run, files, suffix, !args.has("--follow-symlinks"));
  run.output = edited(run, script, files);
}

function awk(run: Run, args: Arguments): void {
  const [script, operands] = scriptOf(run, args, "-e --source", "-f --file");
  const files = operands.filter((operand) => !/^\w+=/.test(operand));
  const effects = awkEffects(script);
  const includes = args.values("-i --include");
  if (!effects || includes.some((name) => name !== "inplace") || /inplace::|INPLACE_/.test(run.args.join(" "))) {
    run.unknown();
  }
  for (const path of effects?.writes ?? []) run.write(path);
  for (const command of effects?.commands ?? []) run.shell(command, [], TEXT);
  if (includes.length > 0) editInPlace(run, files, "", false);
  if (/^[^"]*\{ ?print F?NR(?:; ?exit)?;? ?\}$/.test(script) && script.split("print").length === 2) run.output = NUMBER;
  else {run.output = /^\{ ?print \$1 ?\}$/.test(script) && files.length === 0
      ? firstField(run.input)
      : edited(run, script, files);}
}

/** For programs whose second operand, if there is one, is their output. */
function secondIsOutput(run: Run, { operands }: Arguments): void {
  for (const path of operands.slice(1)) if (path !== "-") run.write(path);
  if (run.name === "uniq" && operands.length === 0) {
    run.output = blurred(run.args.length > 0 ? `${run.input} ` : run.input);
  }
}

/** xxd reads any word that starts like an option as that option, and stops at the first operand. */
function xxd(run: Run, args: Arguments): void {
  let at = 0;
  for (let word = run.args[0]; word?.startsWith("-") && word !== "-"; word = run.args[at]) {
    at += /^--?(?:[cglsonR]|cols|groupsize|len|seek|skip|offset|name)$/.test(word) ? 2 : 1;
  }
  args.operands = run.args.slice(at);
  secondIsOutput(run, args);
}

function split(run: Run, args: Arguments): void {
  const csplit = run.name === "csplit";
  const prefix = csplit ? args.value("-f --prefix") ?? "xx" : args.operands[1] ?? "x";
  if (csplit && args.has("-b --suffix-format")) return run.unknown("target");
  const slash = prefix.lastIndexOf("/") + 1;
  const names = [`${prefix.slice(slash)}*`];
  // In the working directory itself, a tree would seem to reach every file of the project.
  if (slash > 0) run.write(prefix.slice(0, slash), { reach: "tree", selection: named(names) });
  run.write(`${prefix}${csplit ? "00" : "aa"}${args.value("--additional-suffix") ?? ""}`);
}

const PAGER: Row = {
  outputs: "-o -O --log-file --LOG-FILE",
  does: (run) => run.args.some((w) => /^\+.*[!|]/.test(w)) && run.unknown(),
};

/** Programs that mostly read, but have a way to write or to run something. */
export const TEXT_TOOLS: Table = {
  "sed gsed": {
    style: "gnu",
    values: "-e -f -l --expression --file --line-length",
    attached: "-i -I --in-place",
    flags: "--follow-symlinks",
    does: sed,
  },
  rg: {
    values: "-e -f -g -t -T -m -A -B -C -E -M -j -r -d --regexp --file --glob --iglob --type --type-not --type-add " +
      "--max-count --context --after-context --before-context --replace --max-depth --sort --sortr --color --pre-glob",
    runs: "--pre --hostname-bin",
    does: (run, args) => run.output = searchOutput(run, args, run.input === TEXT),
  },
  "find gfind": { does: find, style: "words", stops: true },
  "awk gawk mawk nawk": {
    style: "gnu",
    stops: true,
    values: "-F -v -f -e -i --field-separator --assign --file --source --include",
    attached: "-d -D -o -p",
    runs: "-l -E -W --load --exec",
    when: { "-d -D -o -p --dump-variables --debug --pretty-print --profile": "unknown" },
    does: awk,
  },
  "sort gsort": {
    style: "gnu",
    values:
      "-k -t -S -T --key --field-separator --buffer-size --temporary-directory --parallel --batch-size --files0-from " +
      "--random-source --sort",
    outputs: "-o --output",
    runs: "--compress-program",
    does: (run, args) => run.output = args.operands.length > 0 ? TEXT : blurred(run.input),
  },
  uniq: { style: "gnu", values: "-f -s -w --skip-fields --skip-chars --check-chars", does: secondIsOutput },
  xargs: XARGS,
  "fd fdfind": { does: fd, stops: true },
  xxd: { does: xxd, style: "words" },
  tee: {
    does: (run, { operands }) => {
      for (const path of operands) run.write(path);
      run.output = run.input;
    },
  },
  tree: {
    values: "-L -P -I -H -T",
    when: { "-R": "unknown" },
    // Its options take the next word even in the middle of a cluster.
    does: (run) =>
      run.args.forEach((word, i) =>
        /^-[a-zA-Z]*o/.test(word) && (/[LPIHT]/.test(word) ? run.unknown() : run.write(run.args[i + 1] ?? ""))
      ),
  },
  file: { style: "gnu", values: "-m -f -F -e -P", when: { "-C --compile": "unknown" } },
  date: {
    style: "gnu",
    values: "-d -f -r -v --date --file --reference",
    attached: "-I",
    runs: "-s --set",
    does: (run, { operands }) =>
      run.output = /^\+%[YmdHMSsNFjy](?:%[YmdHMSsNFTjy]|[-_:TZ])*$/.test(operands.join(" ")) ? NUMBER : NAME,
  },
  shuf: { style: "gnu", values: "-n -i --head-count --input-range --random-source", outputs: "-o --output" },
  base64: { values: "-w -b --wrap", outputs: "-o --output" },
  iconv: { style: "gnu", values: "-f -t --from-code --to-code", outputs: "-o --output" },
  "sdiff diff3": { style: "gnu", values: "-w -I", outputs: "-o --output", runs: "--diff-program" },
  "split csplit": {
    style: "gnu",
    values:
      "-a -b -C -l -n -t -f -p --suffix-length --additional-suffix --bytes --line-bytes --lines --number --separator " +
      "--prefix --suffix-format --digits",
    runs: "--filter",
    does: split,
  },
  "less more": PAGER,
  "bat batcat": {
    runs: "--pager --config-file",
    when: { "--generate-config-file": "unknown" },
    does: (run, args) => args.operands[0] === "cache" && run.unknown(),
  },
  man: { style: "gnu", runs: "-P -C --pager --config-file", when: { "-H --html": "unknown" } },
  "ag ack": { runs: "--pager --output --ackrc" },
  "eza exa lsd dust duf hostname ss": "query",
  "yq xq tomlq": {
    values: "-o -p -I --output-format --input-format --indent --from-file --expression",
    runs: "-s --split-exp --split-exp-file",
    when: {
      "-i --inplace --in-place": (run, { operands }) => {
        const words = operands.slice(/^(?:e|ea|eval|eval-all)$/.test(operands[0] ?? "") ? 1 : 0);
        editInPlace(
          run,
          words.filter((word, i) => i > 0 || words.length === 1 || run.kind(word) === "file"),
          "",
          false,
        );
      },
    },
  },
  xmllint: { style: "words", outputs: "-o -output", when: { "-shell": "unknown" } },
  cloc: {
    style: "words",
    outputs: "-out -report-file -sql -ignored -counted -found -categorized",
    runs: "-extract-with -strip-comments -strip-code",
  },
  scc: { outputs: "-o --output", runs: "--format-multi" },
  "ast-grep sg": {
    when: { "-U --update-all -i --interactive": "unknown" },
    // `sg GROUP COMMAND` is another program of that name.
    does: (run) => /^(?:-[pl]|--pattern|--lang|run$|scan$)/.test(run.args[0] ?? "") || run.unknown(),
  },
  sd: {
    values: "-f -n --flags --max-replacements",
    when: { "-p --preview": "read" },
    does: (run, { operands }) => editInPlace(run, operands.slice(2), "", false),
  },
};
