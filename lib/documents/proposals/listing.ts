import type { Disk } from "../../model/machine.ts";

/** The files below `directory`, relative to it. Hidden ones such as `.gitkeep` are left out; links are not followed. */
export function filesUnder(disk: Disk, directory: string): string[] {
  return disk.list(directory).filter((name) => !name.startsWith(".")).flatMap((name) =>
    disk.kind(`${directory}/${name}`) === "directory"
      ? filesUnder(disk, `${directory}/${name}`).map((below) => `${name}/${below}`)
      : [name]
  );
}
