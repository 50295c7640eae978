import type { Arguments } from "../options.ts";
import type { Row } from "../row.ts";
import type { Run } from "../run.ts";
import { named, namesOf } from "../selection.ts";
import { FOUND, isKnown, lastName, parentOf, under } from "../value.ts";

interface Copying {
  /** Directories are taken with all that they hold. */
  readonly recursive?: boolean;
  /** Whatever is at the destination is replaced, not written through. */
  readonly replaces?: boolean;
  /** A symlink arrives as a symlink. */
  readonly keepsLinks?: boolean;
}

/** Each source, with the paths at which it may arrive. */
export function placements(run: Run, args: Arguments, throughLink = true): [source: string, target: string][] {
  const given = args.value("-t --target-directory");
  const sources = given === undefined ? args.operands.slice(0, -1) : args.operands;
  const last = given ?? args.operands.at(-1) ?? "";
  const certain = given !== undefined || sources.length > 1;
  const isDirectory = run.kind(last, throughLink) === "directory";
  const unsettled = [run.real(last, false), run.real(last)].some((real) =>
    !real || !run.analysis.files.isCertain(real)
  );
  // What a search yields is reported as a tree, which covers the case that it is a directory.
  const itself = args.has("-T --no-target-directory") || !certain && last.startsWith(FOUND) && !last.includes("/");
  // It may also be a symlink to one.
  if (last.startsWith(FOUND) && last.endsWith(FOUND)) run.write(last);
  const inside = !itself && (certain || isDirectory || last.endsWith("/") || unsettled && run.kind(last) !== "file");
  const instead = itself || !certain && (!isDirectory || unsettled);
  return sources.flatMap((source) => {
    const name = args.has("--parents") ? source : lastName(source).replace(/^\.\.$/, ".");
    const targets = [
      ...inside ? [`${last}/${name}`] : [],
      ...instead && (!inside || unsettled || run.kind(source) !== "file") ? [last] : [],
    ];
    return targets.map((target): [string, string] => [source, target]);
  });
}

function link(run: Run, path: string, target: string | undefined): void {
  const real = run.real(path, false);
  if (real === undefined) return;
  if (target === undefined || !isKnown(target)) run.analysis.files.obscure(real);
  else run.analysis.files.add(real, "symlink", target);
}

/** Reports all that `source` brings to `target`. */
export function bring(run: Run, source: string, target: string, { recursive, replaces, keepsLinks }: Copying): void {
  const { files, found } = run.analysis;
  if (!isKnown(source) && !isKnown(lastName(target)) && !target.startsWith(FOUND)) {
    // Names that cannot be told arrive in a directory that can.
    const names = recursive ? undefined : namesOf(found[Number(/^\uFDD4(\d+)\uFDD4$/.exec(source)?.[1])]?.selection);
    const directory = parentOf(target);
    if (!isKnown(directory)) return run.unknown("target");
    if (run.holdsRoot(directory) && !(names && run.real(directory) === run.context.root)) return run.fill(directory);
    return run.write(run.analysis.find({ roots: [directory], selection: named(names) }), { replaces });
  }
  const real = run.real(source, !keepsLinks);
  const kind = run.kind(source, !keepsLinks);
  if (!recursive || kind === "file" || kind === "symlink") {
    run.write(target, { replaces });
    return kind === "symlink" ? link(run, target, real && files.readLink(real)) : undefined;
  }
  const entries = real !== undefined && kind === "directory" ? files.below(real) : undefined;
  const merges = run.kind(target) === "directory";
  if (merges && (!entries || real === undefined || files.hasUnlisted(real))) {
    run.write(run.analysis.find({ roots: [target], follows: true }));
  } else if (!merges) run.write(target, { reach: "tree", replaces });
  if (!entries && kind === "directory") link(run, target, undefined);
  // A new folder is judged by its name, which may not tell that it brings code. One file of each type does.
  const types = new Set<string>();
  const isSample = ({ name, kind }: { name: string; kind: string }): boolean =>
    kind === "file" && types.size < types.add(/\.\w+$/.exec(name)?.[0] ?? "").size;
  for (const entry of entries ?? []) {
    const path = `${target}/${entry.name}`;
    const arrival = run.real(path, false);
    if (merges ? entry.kind !== "directory" : isSample(entry)) {
      run.write(path, { replaces: replaces || entry.kind === "symlink" && keepsLinks });
    } else if (merges && run.kind(path) !== "directory") run.write(path, { change: "mkdir" });
    if (entry.kind === "symlink") link(run, path, files.readLink(under(real ?? "", entry.name)));
    else if (arrival !== undefined) files.add(arrival, entry.kind);
  }
}

/** What is at the target is moved aside. Only a move does that to a directory; a copy goes inside, and backs up there. */
function backUp(run: Run, args: Arguments, target: string, moves = false): void {
  if (!args.has("-b --backup -S --suffix")) return;
  const kind = run.kind(target, false);
  if (kind === "directory" && !moves) return run.write(target, { reach: "tree" });
  if (kind !== "missing" && kind !== "file") run.write(target, { change: "remove", reach: "tree", replaces: true });
  run.write(target.replace(/\/+$/, "") + (args.value("-S --suffix") ?? "~"), {
    reach: kind === "directory" ? "tree" : "file",
    replaces: true,
  });
}

function cp(run: Run, args: Arguments): void {
  const recursive = args.has("-r -R -a --recursive --archive");
  const keepsLinks = (recursive && !args.has("-l --link") || args.has("-P -d -a --no-dereference --archive")) &&
    !args.has("-L -H --dereference");
  for (const [source, target] of placements(run, args)) {
    backUp(run, args, target);
    // BSD cp copies the content of a directory that is named with a slash.
    const content = recursive && source.endsWith("/") && run.context.machine.platform === "darwin";
    if (content) bring(run, source, args.operands.at(-1) ?? "", { recursive, keepsLinks });
    if (
      args.has("-f -b -s -l --force --backup --remove-destination --symbolic-link --link") &&
      run.kind(target, false) === "symlink"
    ) {
      run.write(target, { replaces: true });
    }
    bring(run, source, target, { recursive, keepsLinks });
    if (args.has("-s --symbolic-link")) link(run, target, recursive ? undefined : source);
    if (args.has("-l --link")) run.write(source, { reach: "tree" });
  }
}

export function move(run: Run, args: Arguments): void {
  const moves = placements(run, args);
  const sources = [...new Set(moves.map(([source]) => source))];
  for (const source of sources) run.write(source, { change: "remove", reach: "tree", replaces: true });
  for (const [source, target] of moves) {
    backUp(run, args, target, true);
    bring(run, source, target, { recursive: true, replaces: true, keepsLinks: true });
  }
}

function ln(run: Run, args: Arguments): void {
  if (args.operands.length === 1 && !args.has("-t --target-directory")) args.operands.push(".");
  for (const [source, target] of placements(run, args, !args.has("-n -h --no-dereference"))) {
    backUp(run, args, target);
    run.write(target, { replaces: true });
    if (args.has("-s --symbolic")) link(run, target, args.has("-r --relative") ? run.real(source) : source);
    else {
      // A hard link is a second name for its source, through which it can be written unseen.
      run.write(source);
      if (run.kind(source, false) === "symlink") link(run, target, undefined);
    }
  }
}

function install(run: Run, args: Arguments): void {
  if (args.has("-d --directory")) return args.operands.forEach((path) => run.write(path, { change: "mkdir" }));
  for (const [source, target] of placements(run, args)) {
    backUp(run, args, target);
    bring(run, source, target, { replaces: true });
  }
}

const SHARED = {
  style: "gnu",
  values: "-t -S --target-directory --suffix --sparse --no-preserve",
  flags: "--no-target-directory --recursive --archive --dereference --no-dereference --force --backup --parents " +
    "--remove-destination --symbolic --symbolic-link --link --relative --directory --strip",
} as const;

export const CP: Row = { ...SHARED, does: cp };
export const MV: Row = { ...SHARED, does: move };
export const LN: Row = { ...SHARED, does: ln };
export const INSTALL: Row = {
  ...SHARED,
  values: `${SHARED.values} -m -o -g --mode --owner --group`,
  runs: "--strip-program",
  does: install,
};

const REMOTE = /^[^/]{2,}:/;

function rsync(run: Run, args: Arguments): void {
  const [target, ...sources] = [args.operands.at(-1), ...args.operands.slice(0, -1)];
  if (target === undefined || sources.length === 0) return;
  if (args.has("--remove-source-files")) {
    for (const path of sources) run.write(path, { change: "remove", reach: "tree" });
  }
  if (REMOTE.test(target)) return run.as("remote");
  const deletes = args.options.some(({ name }) => name.startsWith("--del"));
  if (args.has("-R --relative --files-from -b --backup -K --keep-dirlinks")) {
    return run.write(run.analysis.find({ roots: [target], follows: true }));
  }
  for (const source of sources) {
    const content = run.name === "rsync" && /\/\.?$/.test(source);
    const single = sources.length === 1 && run.kind(source) !== "directory" && run.kind(target) !== "directory" &&
      !target.endsWith("/");
    const arrival = content || single ? target : `${target}/${lastName(source.replace(REMOTE, ""))}`;
    if (deletes) run.write(`${arrival}/`, { change: "remove", reach: "tree" });
    const recursive = args.has("-r -a -d --recursive --archive --dirs");
    bring(run, source, arrival, {
      recursive,
      replaces: run.name === "rsync" && !args.has("--inplace"),
      keepsLinks: args.has("-a -l --archive --links"),
    });
  }
}

export const RSYNC: Row = {
  values:
    "-f -B -T --exclude --include --filter --exclude-from --include-from --files-from --chmod --chown --timeout " +
    "--bwlimit --max-size --min-size --port --suffix --info --out-format --compare-dest --temp-dir",
  outputs: "--log-file --write-batch --only-write-batch",
  folders: "--backup-dir --partial-dir --link-dest",
  runs: "-e --rsh --rsync-path --read-batch",
  when: { "--daemon": "unknown", "-n --dry-run --list-only": "read" },
  does: rsync,
};
export const SCP: Row = { values: "-P -i -l -c -J", runs: "-o -S -F -D", does: rsync };
