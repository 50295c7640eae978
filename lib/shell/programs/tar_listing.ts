import type { ShellContext } from "../context.ts";
import { NotLoaded } from "../lazy.ts";
import { lastName, parentOf } from "../value.ts";

const LISTING_MS = 500;

/** Each command has its own context, so a listing outlives the restarts of one analysis and no more. */
const listings = new WeakMap<ShellContext, Map<string, readonly string[]>>();

async function list(path: string): Promise<readonly string[]> {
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

/** The files in a tar of any compression, as far as the system's `tar` gets in half a second. */
export function tarListing(context: ShellContext, path: string): readonly string[] {
  const known = listings.get(context) ?? new Map<string, readonly string[]>();
  listings.set(context, known);
  const names = known.get(path);
  if (names) return names;
  throw new NotLoaded(async () => void known.set(path, await list(path)));
}
