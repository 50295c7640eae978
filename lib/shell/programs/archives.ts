import { pathWithin } from "../../core/paths.ts";
import type { Arguments } from "../options.ts";
import { matcher } from "../pattern.ts";
import { applyRow, type Row, type Table } from "../row.ts";
import type { Run } from "../run.ts";
import { among, isKnown, lastName, shallowestFirst } from "../value.ts";
import { membersOf } from "./members.ts";

const MAX_REPORTED = 500;

/** The members that can be seen of an archive by reading it. */
export function listed(run: Run, path: string): string[] {
  return /\.t?(?:gz|xz|bz2|zst)$/.test(path) ? [] : membersOf(run.read(path) ?? "");
}

/** The members that the patterns leave in. */
function picked(run: Run, members: readonly string[], only: readonly string[], but: readonly string[]): string[] {
  const named = (member: string, glob: string): boolean =>
    [glob, `${glob}/*`, `*/${glob}`, `*/${glob}/*`].some((pattern) => matcher(pattern)(member));
  return members.filter((member) => {
    run.analysis.step((only.length + but.length) >> 1);
    return (only.length === 0 || only.some((glob) => named(member, glob.replace(/\/$/, "")))) &&
      !but.some((glob) => named(member, glob));
  });
}

/** An archive writes the whole directory. In the project's root or above it, it goes by its members instead. */
export function unpack(run: Run, directory: string, members: readonly string[] = []): void {
  const { root, machine } = run.context;
  const real = run.real(directory);
  if (run.holdsRoot(directory)) {
    run.fill(directory);
    for (const name of shallowestFirst(members).slice(0, MAX_REPORTED)) {
      run.write(`${directory}/${name}`, { replaces: true });
    }
    return;
  }
  // Members go through the symlinks to directories that are already there.
  const inside = real !== undefined && pathWithin(machine.platform, root, real) !== undefined;
  for (const { name, kind } of inside && run.analysis.files.below(real) || []) {
    const reached = kind === "symlink" && run.kind(`${directory}/${name}`) === "directory" &&
      (members.length === 0 || members.some((member) => `/${member}`.includes(`/${name}/`)));
    if (reached) run.write(`${directory}/${name}`, { reach: "tree" });
  }
  run.write(directory, { reach: "tree" });
}

/** The members are worth starting `tar` for only where the verdict hangs on them. */
function tarMembers(run: Run, archive: string, directory: string): readonly string[] {
  const seen = listed(run, archive);
  const path = run.real(archive);
  const asks = seen.length === 0 && path !== undefined && run.kind(archive) === "file" && run.holdsRoot(directory);
  return asks ? run.analysis.listing(path) : seen;
}

function untar(run: Run, args: Arguments, directory: string): void {
  const strip = Number(args.value("--strip-components") ?? 0);
  const members = picked(
    run,
    tarMembers(run, args.value("-f --file") ?? "-", directory),
    args.operands,
    args.values("--exclude"),
  );
  unpack(run, directory, members.map((name) => name.split("/").slice(strip).join("/")).filter(Boolean));
}

function unzip(run: Run, args: Arguments): void {
  const [archive = "", ...names] = args.operands;
  const but = args.has("-x") ? run.args.slice(run.args.indexOf("-x") + 1) : [];
  const path = run.kind(archive) === "missing" ? `${archive}.zip` : archive;
  const members = picked(run, listed(run, path), names.filter((name) => !but.includes(name)), but);
  unpack(run, args.value("-d") ?? ".", args.has("-j") ? members.map(lastName) : members);
}

function tar(run: Run, args: Arguments): void {
  const directories = args.values("-C --directory");
  if (args.has("-x --extract --get")) {
    if (args.has("-P --absolute-names --transform --xform --one-top-level") || directories.length > 1) {
      run.unknown("target");
    } else if (!args.has("-O --to-stdout")) untar(run, args, directories[0] ?? ".");
  } else if (args.has("-c -r -u -A --create --append --update --catenate --concatenate --delete")) {
    for (const path of args.values("-f --file")) if (path !== "-") run.write(path);
    if (!args.has("--remove-files")) return;
    if (directories.length > 0 || args.has("-T --files-from")) run.unknown("target");
    for (const path of args.operands) run.write(path, { change: "remove", reach: "tree", replaces: true });
  } else if (!args.has("-t -d --list --diff --compare")) run.unknown();
}

const TAR_LETTERS = "-f -C -b -H -K -L -N -T -V -X";
const TAR: Row = {
  style: "gnu",
  values:
    `${TAR_LETTERS} --file --directory --files-from --exclude --exclude-from --strip-components --transform --xform ` +
    "--format --owner --group --mode --mtime --sort --newer --label",
  flags: "--extract --get --create --append --update --catenate --concatenate --delete --list --diff --compare " +
    "--to-stdout --absolute-names --remove-files --checkpoint --one-top-level",
  outputs: "-g --listed-incremental --index-file --volno-file",
  runs:
    "-I -F --use-compress-program --to-command --checkpoint-action --info-script --new-volume-script --rsh-command --rmt-command",
  does: tar,
};

/** In `tar cfC a b`, the letters have no dash and take their values in turn. */
function anyTar(run: Run): void {
  const [letters = "", ...rest] = run.args;
  const old = /^[a-zA-Z]+$/.test(letters);
  const options = [...old ? letters : ""].flatMap((letter) =>
    among(`${TAR_LETTERS} -g -I -F`, `-${letter}`) ? [`-${letter}`, rest.shift() ?? ""] : [`-${letter}`]
  );
  applyRow(TAR, run, old ? [...options, ...rest] : run.args);
}

function compressor(suffix: string, expands: boolean, extra?: Row): Row {
  const does = (run: Run, args: Arguments): void => {
    const ending = args.value("-S --suffix") ?? suffix;
    const keeps = args.has("-k --keep") || suffix === ".zst" && !args.has("--rm");
    for (const path of args.operands.filter((operand) => operand !== "-")) {
      if (args.has("-r --recursive")) run.write(path, { reach: "tree" });
      if (!keeps) run.write(path, { change: "remove", replaces: true });
      if (args.has(extra?.outputs)) continue;
      if (!expands && !args.has("-d --decompress --uncompress")) run.write(path + ending, { replaces: true });
      else if (args.has("-N --name") || !isKnown(path)) run.unknown("target");
      else run.write(path.replace(/\.t[gbx]z2?$/, ".tar.gz").replace(/\.\w+$/, ""), { replaces: true });
    }
  };
  return {
    style: "gnu",
    values: "-S --suffix -T --threads",
    flags: "--keep --recursive --decompress --uncompress --name",
    when: {
      "--files --files0 --filelist --output-dir-flat": "unknown",
      "-c -t -l --stdout --to-stdout --test --list": "read",
    },
    does,
    ...extra,
  };
}

function zip(run: Run, args: Arguments): void {
  const [archive = "-", ...files] = args.operands;
  if (run.args.includes("-sf")) return;
  if (archive !== "-") run.write(lastName(archive).includes(".") ? archive : `${archive}.zip`);
  if (args.has("-m --move")) {
    for (const path of files) run.write(path, { change: "remove", reach: "tree", replaces: true });
  }
  if (run.args.some((word) => /^-(?:TT|lf)/.test(word)) || args.has("-m --move") && args.has("-@ -R")) run.unknown();
}

export const ARCHIVERS: Table = {
  "tar gtar bsdtar": anyTar,
  "gzip pigz": compressor(".gz", false),
  "gunzip unpigz": compressor(".gz", true),
  bzip2: compressor(".bz2", false),
  bunzip2: compressor(".bz2", true),
  xz: compressor(".xz", false),
  unxz: compressor(".xz", true),
  zstd: compressor(".zst", false, { outputs: "-o" }),
  unzstd: compressor(".zst", true, { outputs: "-o" }),
  zip: {
    style: "gnu",
    values: "-b -n -t -P -Z",
    flags: "--move",
    outputs: "-O --out --output-file",
    runs: "--unzip-command --logfile-path",
    does: zip,
  },
  unzip: {
    values: "-d -P",
    when: { "-: -T": "unknown", "-l -p -t -v -z -Z -c": "read" },
    does: unzip,
  },
  "7z 7za 7zz": { verbs: { "l t i h": "read" } },
  "jar ar": (run) => /^-?t[vf]*$|^--list$/.test(run.args[0] ?? "") || run.unknown(),
};
