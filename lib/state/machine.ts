import { seen } from "../model/inputs.ts";
import type { Disk, Machine, Platform } from "../model/machine.ts";
import { portablePath } from "../model/paths.ts";

const MAX_ANALYSED_BYTES = 16 * 1024 * 1024;

/** What `deno compile` grants, and what wiring passes to Deno for the script. Network access is left out. */
export const PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-run"] as const;

function orAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function kindOf(path: string): ReturnType<Disk["kind"]> {
  const info = orAbsent(() => Deno.lstatSync(path));
  if (!info) return "missing";
  return info.isSymlink ? "symlink" : info.isDirectory ? "directory" : "file";
}

function namesIn(directory: string): string[] {
  return Array.from(Deno.readDirSync(directory), (entry) => entry.name).sort();
}

function textOf(path: string): string | undefined {
  const { isFile, size } = Deno.statSync(path);
  return isFile && size <= MAX_ANALYSED_BYTES ? Deno.readTextFileSync(path) : undefined;
}

export const DISK: Disk = {
  kind: (path) => seen("kind", path, kindOf(path)),
  list: (path) => seen("list", path, orAbsent(() => namesIn(path)) ?? []),
  readLink: (path) => seen("readLink", path, orAbsent(() => Deno.readLinkSync(path))),
  readText: (path) => seen("readText", path, orAbsent(() => textOf(path))),
};

function ownCommand(platform: Platform): string[] {
  const executable = portablePath(platform, Deno.execPath());
  // Deno 1.41 has no `Deno.build.standalone`, so a compiled Gatepost is told by not being named deno.
  if (!/\/deno(?:\.exe)?$/.test(executable)) return [executable];
  const script = portablePath(
    platform,
    decodeURIComponent(Deno.mainModule).replace(/^file:(?:\/\/\/(?=\w:)|\/\/(?=\/))?/, ""),
  );
  return [executable, "run", ...script.endsWith(".js") ? ["--no-config"] : [], ...PERMISSIONS, script];
}

export function thisMachine(): Machine {
  const { os } = Deno.build;
  const platform = os === "windows" || os === "darwin" ? os : "linux";
  const env = (name: string): string | undefined => Deno.env.get(name) || undefined;
  return {
    platform,
    home: portablePath(platform, env(platform === "windows" ? "USERPROFILE" : "HOME") ?? "/"),
    // An agent can delete the directory that its host runs hooks in.
    cwd: portablePath(platform, orAbsent(Deno.cwd) ?? "/"),
    command: ownCommand(platform),
    disk: DISK,
    env,
  };
}
