import type { Machine } from "../core/machine.ts";
import { portablePath } from "../core/paths.ts";
import type { HostName } from "./adapter.ts";
import { hostHomes } from "./settings_files.ts";

/** Whether the host's program is on PATH, or it has a folder of the user's, as one that lives in an editor has. */
export function isInstalled(machine: Machine, host: HostName): boolean {
  const { disk, env, platform } = machine;
  const windows = platform === "windows";
  const folders = env("PATH")?.split(windows ? ";" : ":").filter(Boolean) ?? [];
  const programs = folders.flatMap((folder) =>
    (windows ? [".exe", ".cmd"] : [""]).map((suffix) => `${portablePath(platform, folder)}/${host}${suffix}`)
  );
  return [hostHomes(machine)[host], ...programs].some((path) => disk.kind(path) !== "missing");
}

/** Whether this process is an agent's command in Codex, whose sandbox opens only the `work` folder of our state. */
export function isSandboxed({ env }: Machine): boolean {
  return env("CODEX_SESSION_ID") !== undefined;
}
