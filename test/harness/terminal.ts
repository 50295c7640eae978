import { commandLine } from "../../lib/core/words.ts";
import { GATEPOST } from "./scratch.ts";

/**
 * Runs Gatepost on a pseudo-terminal and types `answer` at its question, after awaiting `meanwhile`.
 * Gives the exit code, all that the terminal showed, and whether it asked. `stdout` names a file to send that to.
 */
export async function onTerminal(repo, args, { answer = "y", meanwhile, env, cwd, stdout } = {}) {
  const argv = [...stdout ? ["sh", "-c", '"$@" >"$0"', stdout] : [], ...GATEPOST, ...args];
  const script = Deno.build.os === "darwin" ? ["-q", "/dev/null", ...argv] : ["-qec", commandLine(argv), "/dev/null"];
  const child = repo.spawn(["script", ...script], { cwd, env: { NO_COLOR: "1", SHELL: "/bin/bash", ...env } });
  const keyboard = child.stdin.getWriter();
  const errors = new Response(child.stderr).text();
  let shown = "";
  let asked = false;
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    shown += text;
    if (asked || !shown.endsWith("[y/N] ")) continue;
    asked = true;
    await meanwhile?.();
    await keyboard.write(new TextEncoder().encode(`${answer}\n`));
  }
  await keyboard.close().catch(() => {});
  const { code } = await child.status;
  return { code, asked, output: (shown + await errors).replaceAll("\r\n", "\n") };
}
