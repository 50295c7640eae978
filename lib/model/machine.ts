export type Platform = "linux" | "darwin" | "windows";

/** The file system as analysis sees it. Nothing here throws: what cannot be read counts as absent. */
export interface Disk {
  /** Does not follow a final symlink. */
  kind(path: string): "file" | "directory" | "symlink" | "missing";
  list(directory: string): string[];
  readLink(path: string): string | undefined;
  /** Nothing for what is not a regular file, or is too large to analyse. */
  readText(path: string): string | undefined;
}

/** The computer we run on, passed as an argument so that every platform's logic is tested on any other. */
export interface Machine {
  readonly platform: Platform;
  /** Paths throughout Gatepost are absolute, with forward slashes and an upper-case drive letter. */
  readonly home: string;
  readonly cwd: string;
  /** The words that start this Gatepost: the executable alone, or Deno with its flags and our script last. */
  readonly command: readonly string[];
  readonly disk: Disk;
  env(name: string): string | undefined;
}
