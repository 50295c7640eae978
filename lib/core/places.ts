/** A settings file that can switch the guard off. */
export interface GuardedSettings {
  /** Absolute; the file need not exist. */
  readonly path: string;
  /** Whether going from one text to the other touches our entries or an off switch. A missing file is "". */
  weakens(before: string, after: string): Promise<boolean>;
}

/** What the gate must know of the hosts, handed to it so that it names none. */
export interface HostPlaces {
  /** Folders where hosts keep plans and memory, which are always writable. */
  isScratch(path: string): boolean;
  readonly settings: readonly GuardedSettings[];
  /** Installed copies of our plugin, and other files and folders that no agent may change at all. */
  readonly sealed: readonly string[];
  /** What instructs or extends a host in a project, from the root. A folder ends in a slash. */
  readonly instructions: readonly string[];
  /** Whether a command, in lower case and without quotes, is a host's own for removing our plugin or stopping hooks. */
  switchesOff(words: string): boolean;
}
