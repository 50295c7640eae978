import { causeOf, Fault } from "../core/fault.ts";
import type { Platform } from "../core/paths.ts";
import * as say from "./messages.ts";

const GRACE_MS = 3000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * Deno 1.41 cannot start a process group, so Bash does. The second job ends that group once our end of its stdin
 * closes, which also happens when we are killed outright. With pipefail, `tests | tail` fails when the tests do.
 */
const LAUNCHER = `set -m
"$BASH" -o pipefail -c "$1" </dev/null 2>&1 &
job=$!
trap '' INT TERM HUP
{ read -r; kill -TERM -- -$job && sleep 1 && kill -KILL -- -$job; } &
wait $job`;

export type Ending = { readonly how: "exit"; readonly code: number } | { readonly how: "timeout" | "interrupt" };

export interface ShellRun {
  readonly platform: Platform;
  readonly cwd: string;
  readonly command: string;
  readonly seconds: number;
  /** The whole environment. */
  readonly env: Readonly<Record<string, string>>;
  readonly interrupted: AbortSignal;
  /** Gets stdout and stderr as they come. */
  show(chunk: Uint8Array): void;
}

function start({ platform, cwd, command, env }: ShellRun): Deno.ChildProcess {
  if (platform === "windows" && /(?<![|^])\|(?!\|)/.test(command.replace(/"[^"]*"/g, ""))) {
    throw new Fault("check_unusable", say.pipeHidesFailure, say.dropPipe);
  }
  const [program, options]: [string, Deno.CommandOptions] = platform === "windows"
    ? ["cmd.exe", { args: ["/d", "/s", "/c", `"(${command}) 2>&1"`], windowsRawArguments: true, stdin: "null" }]
    : ["bash", { args: ["-c", LAUNCHER, "gatepost", command], stdin: "piped" }];
  try {
    return new Deno.Command(program, { ...options, cwd, env, clearEnv: true, stdout: "piped", stderr: "null" }).spawn();
  } catch (error) {
    throw new Fault("check_unusable", say.cannotStart(program, causeOf(error)));
  }
}

async function helperOutput(program: string, args: string[]): Promise<string> {
  try {
    return new TextDecoder().decode((await new Deno.Command(program, { args }).output()).stdout);
  } catch {
    // Slim containers have no ps. The process group is ended all the same.
    return "";
  }
}

/** Finds also those that left the process group, as the servers of browser tests do. */
async function descendants(pid: number): Promise<number[]> {
  const table = [...(await helperOutput("ps", ["-A", "-o", "pid=", "-o", "ppid="])).matchAll(/(\d+) +(\d+)/g)];
  const found = new Set([pid]);
  for (const parent of found) for (const [, child, of] of table) if (Number(of) === parent) found.add(Number(child));
  return [...found].slice(1);
}

function signalAll(pids: readonly number[], signal: Deno.Signal): void {
  for (const pid of pids) {
    try {
      Deno.kill(pid, signal);
    } catch {
      // It has ended already.
    }
  }
}

/** Runs a shell command, and leaves none of its processes behind, however it ends. */
export async function runShell(run: ShellRun): Promise<Ending> {
  const windows = run.platform === "windows";
  const child = start(run);
  const reader = child.stdout.getReader();
  const drained = (async (): Promise<void> => {
    for (let read = await reader.read(); !read.done; read = await reader.read()) run.show(read.value);
  })();

  let end: (ending: Ending) => void = () => {};
  const interrupt = (): void => end({ how: "interrupt" });
  run.interrupted.addEventListener("abort", interrupt);
  let timer = setTimeout(() => end({ how: "timeout" }), Math.min(run.seconds * 1000, MAX_TIMER_MS));
  const ending = await new Promise<Ending>((resolve) => {
    end = resolve;
    child.status.then(({ code }) => resolve({ how: "exit", code }));
    drained.catch(interrupt);
    if (run.interrupted.aborted) interrupt();
  });
  clearTimeout(timer);

  const cutShort = ending.how !== "exit";
  if (windows && cutShort) await helperOutput("taskkill", ["/T", "/F", "/PID", String(child.pid)]);
  const running = cutShort && !windows ? await descendants(child.pid) : [];
  signalAll(running, "SIGTERM");
  if (!windows) await child.stdin.close();
  // A daemon that the command started may hold the pipe open for ever.
  await Promise.race([drained.catch(() => {}), new Promise((resolve) => timer = setTimeout(resolve, GRACE_MS))]);
  clearTimeout(timer);
  signalAll(running, "SIGKILL");
  await Promise.all([reader.cancel(), child.status]);
  run.interrupted.removeEventListener("abort", interrupt);
  return ending;
}

/** Runs `work`, which is told of Ctrl-C and its kin and must then end by itself. */
export async function interruptible<T>(platform: Platform, work: (interrupted: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const signals: Deno.Signal[] = platform === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) Deno.addSignalListener(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of signals) Deno.removeSignalListener(signal, abort);
  }
}
