import { lastName, parentOf } from "../value.ts";

const MAX_MEMBERS = 20_000;
const LISTING_MS = 500;

function tarMembers(archive: string): string[] {
  const names = [];
  const field = (start: number, size: number): string => archive.slice(start, start + size).split("\0", 1)[0] ?? "";
  for (const { index, 0: magic } of archive.matchAll(/ustar(?:\0[0]{2}| {2}\0)/g)) {
    const prefix = magic.endsWith("00") ? field(index + 88, 155) : "";
    const name = field(index - 257, 100);
    if (index >= 257 && names.push(prefix ? `${prefix}/${name}` : name) >= MAX_MEMBERS) break;
  }
  return names;
}

/** Decoding has merged some of a header's bytes, so the name is found by the two lengths that stand before it. */
function zipMembers(archive: string): string[] {
  return archive.split("PK\x03\x04", MAX_MEMBERS).slice(1).flatMap((entry) => {
    const [header, size = ""] = /^[^]{8,22}([^\0])\0[^]\0(?=[ -~])/.exec(entry) ?? [];
    return header ? [entry.slice(header.length, header.length + size.charCodeAt(0))] : [];
  });
}

/**
 * The files in a zip or an uncompressed tar that was read as text. Names that are very long or not ASCII may be lost,
 * so the list shows what is there and never what is not.
 */
export function membersOf(archive: string): string[] {
  const names = archive.startsWith("PK\x03\x04") ? zipMembers(archive) : tarMembers(archive);
  return names.filter((name) => /^[ -~]*[^/]$/.test(name));
}

/** The files in a tar of any compression, as far as the system's `tar` gets in half a second. */
export async function tarListing(path: string): Promise<readonly string[]> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), LISTING_MS);
  try {
    // Opening a FIFO would take the data that the command is waiting for.
    if (!Deno.statSync(path).isFile) return [];
    const { stdout } = await new Deno.Command("tar", {
      // GNU tar takes `C:/a` for a file on the host `C`.
      args: ["-tf", `./${lastName(path)}`],
      cwd: parentOf(path),
      stdin: "null",
      stderr: "null",
      signal: limit.signal,
    }).output();
    return new TextDecoder().decode(stdout).split(/\r?\n/).filter((name) => /[^/]$/.test(name));
  } catch {
    return [];
  } finally {
    clearTimeout(timer);
  }
}
