import type { ParsedScript } from "unbash";
import type { Call } from "../core/effect.ts";
import { Analysis, type Engine, type Frame, LimitReached, MAX_LENGTH, type ShellContext } from "./analysis.ts";
import { keepsToShell } from "./bash/builtins.ts";
import { type Outline, outline, parseScript, simpleCommands } from "./bash/parse.ts";
import { source, subshell } from "./bash/walk.ts";
import { launch } from "./launch.ts";
import { tarListing } from "./programs/members.ts";
import { isReader } from "./programs/readers.ts";
import type { Table } from "./row.ts";
import { startState } from "./state.ts";
import { TEXT } from "./value.ts";

type Walker = (frame: Frame) => Outline;

async function allPrograms(): Promise<Table> {
  return (await import("./programs/tools.ts")).TOOLS;
}

/** Loading the tables costs more than the walk, so a script gets only those that its commands can reach. */
async function programsFor(script: ParsedScript): Promise<Table> {
  const commands = simpleCommands(script).filter(([name = ""]) => !isReader(name) && !keepsToShell(name));
  if (commands.length === 0) return {};
  const { BASE, keepsToBase } = await import("./programs/system.ts");
  return commands.every(keepsToBase) ? BASE : await allPrograms();
}

async function walkerFor(command: string, { dialect }: ShellContext): Promise<[Walker, Table]> {
  if (command.length > MAX_LENGTH) throw new LimitReached();
  if (dialect === "powershell") {
    const { walkPowerShell } = await import("./powershell/walk.ts");
    return [(frame) => walkPowerShell(command, frame), await allPrograms()];
  }
  const script = parseScript(command);
  const walker: Walker = (frame) => {
    subshell(script, frame);
    return outline(script, command);
  };
  return [walker, await programsFor(script)];
}

function engineOf(table: Table): Engine {
  return { source, subshell, launch: (argv, frame) => launch(table, argv, frame) };
}

function giveUp(analysis: Analysis, error: unknown): Call {
  analysis.unknown(error instanceof LimitReached || error instanceof RangeError ? "limit" : "syntax", "sh");
  return { effects: analysis.effects, commands: [analysis.command], direct: false };
}

function walk(walker: Walker, analysis: Analysis): Call {
  // Shells drop NUL, and the noncharacters would pass for our own holes.
  if (/[\0\uFDD0-\uFDDF]/.test(analysis.command)) analysis.unknown("syntax", "sh");
  try {
    const state = startState(analysis.context.cwd);
    const { commands, direct } = walker({ analysis, state, input: TEXT, printed: [], wrapped: false });
    return { effects: analysis.effects, commands, direct: direct && !analysis.indirect };
  } catch (error) {
    analysis.passedOver = false;
    return giveUp(analysis, error);
  }
}

/** A closer look can show a command to be a read. Otherwise the files may change under it, so it only adds effects. */
function combined(first: Call, { effects }: Call): Call {
  if (effects.every((effect) => effect.kind === "write" && effect.path === "/dev/null")) return { ...first, effects };
  const told = new Set(first.effects.map((effect) => JSON.stringify(effect)));
  const more = effects.filter((effect) =>
    (effect.kind === "write" || effect.kind === "unknown") && !told.has(JSON.stringify(effect))
  );
  return { ...first, effects: [...first.effects, ...more] };
}

/** All that a command line may do. It never throws: what cannot be understood is an unknown effect. */
export async function analyseCommand(command: string, context: ShellContext): Promise<Call> {
  try {
    const [walker, table] = await walkerFor(command, context);
    const analysis = new Analysis(context, command, engineOf(table));
    const first = walk(walker, analysis);
    if (!analysis.passedOver || !first.effects.some(({ kind }) => kind === "unknown")) return first;
    const listings = await Promise.all(
      [...analysis.archives].map(async (path) => [path, await tarListing(path)] as const),
    );
    return combined(
      first,
      walk(walker, new Analysis(context, command, engineOf(await allPrograms()), new Map(listings))),
    );
  } catch (error) {
    return giveUp(new Analysis(context, command, engineOf({})), error);
  }
}
