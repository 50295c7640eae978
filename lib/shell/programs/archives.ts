import type { Arguments } from "../options.ts";
import { applyRow, type Row, type Table } from "../row.ts";
import type { Run } from "../run.ts";
import { among, isKnown, lastName } from "../value.ts";

/** An archive's members are not listed. In the project's root they could be anything, so they stay unknown. */
export function unpack(run: Run, directory: string): void {
  if (run.real(directory) === run.context.root) run.unknown("target");
  else run.write(directory, { reach: "tree" });
}

function tar(run: Run, args: Arguments): void {
  const directories = args.values("-C --directory");
  if (args.has("-x --extract --get")) {
    if (args.has("-P --absolute-names --transform --xform") || directories.length > 1) run.unknown("target");
    else if (!args.has("-O --to-stdout")) unpack(run, directories[0] ?? ".");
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
    "--to-stdout --absolute-names --remove-files --checkpoint",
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
    does: (run, args) => unpack(run, args.value("-d") ?? "."),
  },
  "7z 7za 7zz": { verbs: { "l t i h": "read" } },
  "jar ar": (run) => /^-?t[vf]*$|^--list$/.test(run.args[0] ?? "") || run.unknown(),
};
