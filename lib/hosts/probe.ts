import { LATE, within } from "../core/deadline.ts";
import { causeOf, type Finding, finding } from "../core/fault.ts";
import { CONFIG_FILE } from "../project/config.ts";
import type { Project } from "../project/project.ts";
import { adapterFor } from "./adapter.ts";
import { hookCommand, hookShell, portableCommand } from "./commands.ts";
import * as say from "./messages.ts";
import type { FullHost } from "./registry.ts";
import type { Shell } from "./setup.ts";

const LIMIT_SECONDS = 20;

/** The exit codes of a shell that could not find or start the program. */
const NOT_STARTED = [126, 127, 9009];

const SHELLS: Readonly<Record<Shell, (command: string) => [program: string, ...args: string[]]>> = {
  posix: (command) => ["sh", "-c", command],
  powershell: (command) => ["powershell.exe", "-NoProfile", "-Command", command],
  cmd: (command) => ["cmd.exe", "/d", "/s", "/c", `"${command}"`],
};

/** Nothing when the command outlasts the limit. */
async function run(
  shell: Shell,
  command: string,
  options: Deno.CommandOptions,
  input: string,
): Promise<Deno.CommandOutput | undefined> {
  const [program, ...args] = SHELLS[shell](command);
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program, { ...options, ...pipes, args, windowsRawArguments: shell === "cmd" }).spawn();
  // A command that exits without reading is judged by its answer, not by the broken pipe.
  new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const output = await within(LIMIT_SECONDS * 1000, child.output());
  if (output !== LATE) return output;
  child.kill();
  return undefined;
}

/**
 * Runs a wired command as its host would, on a write that every workflow refuses. It gets a state folder of its own, so
 * the trial counts as no call and leaves nothing in the log.
 */
export async function probe({ machine, root }: Project, host: FullHost, command: string): Promise<Finding | undefined> {
  const payload = {
    hook_event_name: host.events[0].event,
    session_id: "doctor",
    cwd: root,
    tool_name: "Write",
    tool_input: { file_path: `${root}/${CONFIG_FILE}`, content: "" },
  };
  const failed = (cause: string): Finding => finding("hook_not_refusing", say.notRefusing(host.name, command, cause));
  const { exit } = adapterFor(host.name).render(undefined, { kind: "refuse", reason: "" }, machine.platform);
  const state = Deno.makeTempDirSync({ prefix: "gatepost-doctor-" });
  try {
    const options = { cwd: root, env: { GATEPOST_STATE_DIR: state } };
    const output = await run(hookShell(machine, host), command, options, JSON.stringify(payload));
    if (!output) return failed(`> ${LIMIT_SECONDS} s`);
    const [stdout = "", stderr = ""] = [output.stdout, output.stderr].map((bytes) => new TextDecoder().decode(bytes));
    // On Windows the answer counts, since PowerShell changes exit codes.
    if (stdout.includes("[gatepost] code=") && (output.code === exit || machine.platform === "windows")) {
      const isThisOne = [hookCommand(machine, host), portableCommand(host.name)].includes(command);
      return isThisOne ? undefined : finding("other_executable", say.otherExecutable(host.name, command), "warning");
    }
    return NOT_STARTED.includes(output.code) || /CommandNotFoundException|is not recognized as/.test(stderr)
      ? finding("executable_missing", say.executableMissing(host.name, command))
      : failed(`exit ${output.code} ${causeOf(stderr.trim())}`.trim());
  } catch (error) {
    return failed(causeOf(error));
  } finally {
    Deno.removeSync(state, { recursive: true });
  }
}
