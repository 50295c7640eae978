import type { Arguments } from "../options.ts";
import type { Run } from "../run.ts";
import { NAMES } from "../value.ts";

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
export function nearbyMatches(run: Run, args: Arguments): string {
  if (args.has("-g -t -T -v --glob --iglob --type --include --exclude --invert-match")) return NAMES;
  const pattern = args.value("-e --regexp") ?? args.operands[0] ?? "";
  const hidden = run.name.endsWith("grep") || args.has("--hidden");
  const matches = settingsFiles(run, args.values("--exclude-dir")).filter((path) =>
    (hidden || !path.startsWith(".")) && !path.endsWith(".sample") && run.read(path)?.includes(pattern)
  );
  return [...matches, NAMES].join(args.has("-Z -0 -z --null") ? "\0" : "\n");
}
