import type { Machine } from "../core/machine.ts";
import { agentKeys, keyFiles } from "./keys.ts";
import { personsName } from "./signing.ts";

/** A YAML string that enrols the person: with their own key, where they have one. */
export async function approverLine(machine: Machine, cwd: string): Promise<string> {
  const key = (await keyFiles(machine, cwd))[0]?.key ?? (await agentKeys())[0];
  return JSON.stringify(key ? `${await personsName(machine, cwd)} ${key}` : "NAME ssh-ed25519 KEY");
}
