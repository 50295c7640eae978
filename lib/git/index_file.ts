import { unquote } from "./names.ts";

/** How many backdated files, and how much of them, are read again on each look. */
const MAX_BACKDATED = 256;
const MAX_BACKDATED_BYTES = 64 * 2 ** 20;

/** Offsets within an entry, and its flag bits, as gitformat-index(5) gives them. */
const [CTIME, MTIME, MODE, SIZE, ID] = [0, 8, 24, 36, 40];
const [ASSUME_UNCHANGED, EXTENDED, UNMERGED, SKIP_WORKTREE] = [0x8000, 0x4000, 0x3000, 0x4000];
const GITLINK = 0o160000;

/** A mode and an object id with a space between, as Git prints them. */
export type Entry = string;

export function isGitlink(entry: Entry | undefined): boolean {
  return entry?.startsWith(GITLINK.toString(8)) ?? false;
}

export interface Index {
  readonly entries: Map<string, Entry>;
  /** Quoted names of submodules, and of files that may have changed although Git's look at their metadata says not. */
  readonly doubtful: string[];
  /** Quoted names of skip-worktree files, which are doubtful if they exist. */
  readonly skipped: string[];
}

/** Where each entry starts. Nothing for an index that is not of the plain kind. */
function entryOffsets(bytes: Uint8Array, view: DataView, flags: number): number[] | undefined {
  if (view.getUint32(4) > 3) return undefined;
  const offsets: number[] = [];
  let at = 12;
  for (let left = view.getUint32(8); left > 0; left--) {
    const name = at + flags + (view.getUint16(at + flags) & EXTENDED ? 4 : 2);
    const end = bytes.indexOf(0, name);
    if (end < 0) return undefined;
    offsets.push(at);
    at += (end - at + 8) & ~7;
  }
  // An extension with a lower-case name, as of a split or sparse index, changes what the entries mean.
  for (; at < bytes.length - (flags - ID); at += 8 + view.getUint32(at + 4)) {
    if (view.getUint8(at) > 0x5a) return undefined;
  }
  return offsets;
}

/** Each entry as a line of its mode, id and name, with odd bytes as octal escapes. One decoding is the quickest. */
function entryLines(bytes: Uint8Array, view: DataView, flags: number, offsets: readonly number[]): string {
  const text = new Uint8Array(bytes.length * 4);
  let length = 0;
  const digits = (value: number, count: number, bits: number): void => {
    while (count-- > 0) text[length++] = "0123456789abcdef".charCodeAt(value >> count * bits & (1 << bits) - 1);
  };
  for (const at of offsets) {
    digits(view.getUint32(at + MODE), 6, 3);
    text[length++] = 0x20;
    for (let word = at + ID; word < at + flags; word += 4) digits(view.getInt32(word), 8, 4);
    for (let next = at + flags + (view.getUint16(at + flags) & EXTENDED ? 4 : 2), byte; (byte = bytes[next]); next++) {
      const plain = byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c;
      text[length++] = plain ? byte : 0x5c;
      if (!plain) digits(byte, 3, 3);
    }
    text[length++] = 0x0a;
  }
  return new TextDecoder().decode(text.subarray(0, length));
}

/**
 * The entries of an index file below `prefix`, named without it. Git must first rewrite one that gives nothing.
 * Only `ls-files --debug` would tell as much, slowly and in a format that is not stable.
 *
 * Git compares times by the second. It rereads a file whose mtime is as recent as the index, and any other change
 * moves the ctime, which leaves one gap: a file whose mtime was set back, changed again within its ctime's second.
 */
export function parseIndex(bytes: Uint8Array, idBytes: number, prefix: string): Index | undefined {
  const index: Index = { entries: new Map(), doubtful: [], skipped: [] };
  if (bytes.length === 0) return index;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const flags = ID + idBytes;
  const offsets = entryOffsets(bytes, view, flags);
  if (!offsets) return undefined;

  const lines = entryLines(bytes, view, flags, offsets);
  const backdated: { quoted: string; ctime: number; size: number }[] = [];
  let start = 0;
  for (const at of offsets) {
    const middle = start + "100644 ".length + 2 * idBytes;
    const end = lines.indexOf("\n", middle);
    const entry = lines.slice(start, middle);
    const escaped = lines.slice(middle, end);
    start = end + 1;
    const quoted = escaped.includes("\\") ? `"${escaped}"` : escaped;
    const name = unquote(quoted);
    if (!name.startsWith(prefix)) continue;
    index.entries.set(name.slice(prefix.length), entry);
    const [bits, ctime] = [view.getUint16(at + flags), view.getUint32(at + CTIME)];
    if (bits & EXTENDED && view.getUint16(at + flags + 2) & SKIP_WORKTREE) index.skipped.push(quoted);
    else if (bits & (ASSUME_UNCHANGED | UNMERGED) || view.getUint32(at + MODE) === GITLINK) index.doubtful.push(quoted);
    else if (ctime !== view.getUint32(at + MTIME)) backdated.push({ quoted, ctime, size: view.getUint32(at + SIZE) });
  }
  let budget = MAX_BACKDATED_BYTES;
  for (const { quoted, size } of backdated.sort((a, b) => b.ctime - a.ctime).slice(0, MAX_BACKDATED)) {
    if (size > budget) continue;
    budget -= size;
    index.doubtful.push(quoted);
  }
  return index;
}
