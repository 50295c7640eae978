import type { Machine } from "../model/machine.ts";
import { portablePath } from "../model/paths.ts";
import type { Project } from "../model/project.ts";
import type { Text } from "../model/text.ts";
import type { Reply } from "../model/verdict.ts";

export const SILENCE: Reply = { kind: "pass" };

/** Lines for the model, the person or both. */
export function tell({ language }: Project, audience: "model" | "person" | "both", lines: readonly Text[]): Reply {
  const text = lines.map((line) => `[gatepost] ${line[language]}`).join("\n");
  return { kind: "pass", context: audience === "person" ? "" : text, notice: audience === "model" ? "" : text };
}

/** Two passes say all that either said; a refusal outranks a question or a hold, and those a pass. */
export function merged(first: Reply, second: Reply): Reply {
  if (second.kind === "refuse") return second;
  if (first.kind !== "pass") return first;
  if (second.kind !== "pass") return second;
  const both = (key: "context" | "notice"): string =>
    [...new Set([first[key], second[key]])].filter(Boolean).join("\n");
  return { kind: "pass", context: both("context"), notice: both("notice") };
}

function isOnPath({ platform, env, disk }: Machine): boolean {
  const [separator, name] = platform === "windows" ? [";", "gatepost.exe"] : [":", "gatepost"];
  return (env("PATH") ?? "").split(separator).some((folder) =>
    disk.kind(`${portablePath(platform, folder)}/${name}`) !== "missing"
  );
}

/** A suggested command must run as printed, so where `gatepost` is not on PATH it gets the executable's own path. */
export async function runnable(machine: Machine, reply: Reply): Promise<Reply> {
  const suggestion = /(?<=: |：)gatepost(?= [a-z])/g;
  if (
    machine.command.length > 1 || !Object.values(reply).some((text) => text?.match(suggestion)) || isOnPath(machine)
  ) {
    return reply;
  }
  const [program = ""] = machine.command;
  const path = /^[\w./-]+$/.test(program) ? program : (await import("../model/quote.ts")).commandLine([program]);
  const entries = Object.entries(reply).map(([key, text]) => [key, text?.replace(suggestion, () => path)]);
  return Object.fromEntries(entries);
}
