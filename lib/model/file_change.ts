/** A planned change to one file. No text means no file, so `before` absent creates and `after` absent removes. */
export interface FileChange {
  /** Absolute. */
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** The permissions of a file that is created. */
  readonly mode?: number;
}
