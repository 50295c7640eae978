import { causeOf, Fault } from "../model/fault.ts";
import { printable } from "../model/text.ts";

export interface GitOptions {
  readonly input?: Uint8Array;
  readonly env?: Readonly<Record<string, string>>;
}

function failure(args: readonly string[], cause: string): Fault {
  const verb = args.find((word, index) => !word.startsWith("-") && args[index - 1] !== "-c");
  return new Fault("git_failed", { en: `git ${verb} failed: ${cause}`, zh: `git ${verb} 失败：${cause}` });
}

/** Runs Git and gives its stdout. A non-zero exit or a missing Git is a `Fault` with the code `git_failed`. */
export async function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Uint8Array> {
  let result: Deno.CommandOutput;
  try {
    const child = new Deno.Command("git", {
      args: [...args],
      cwd,
      env: { GIT_OPTIONAL_LOCKS: "0", ...options.env },
      stdin: options.input ? "piped" : "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    // When Git exits without reading its input, its exit code tells why better than the broken pipe does.
    const fed = options.input && ReadableStream.from([options.input]).pipeTo(child.stdin).catch(() => {});
    [result] = await Promise.all([child.output(), fed]);
  } catch (error) {
    throw failure(args, causeOf(error));
  }
  if (result.success) return result.stdout;
  const [cause] = new TextDecoder().decode(result.stderr).trim().split("\n");
  throw failure(args, printable(cause || `exit ${result.code}`));
}

/** As `gitBytes`, as text without its last newline. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return new TextDecoder().decode(await gitBytes(cwd, args, options)).replace(/\n$/, "");
}

/** The entries that a Git command prints with `-z`. */
export async function gitList(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").filter(Boolean);
}
