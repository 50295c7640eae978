import type { Call } from "../core/effect.ts";
import { Analysis, type Engine, type Frame, LimitReached, MAX_LENGTH } from "./analysis.ts";
import { type Outline, outline } from "./bash/outline.ts";
import { parseScript } from "./bash/parse.ts";
import { source, subshell } from "./bash/walk.ts";
import type { ShellContext } from "./context.ts";
import { launch } from "./launch.ts";
import { lazy, NotLoaded } from "./lazy.ts";
import { startState } from "./state.ts";
import { TEXT } from "./value.ts";

const ENGINE: Engine = { source, subshell, launch };
const powershell = lazy(() => import("./powershell/walk.ts"));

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
export function analyseCommand(command: string, context: ShellContext): Call | Promise<Call> {
  return walkCommand(command, context, false);
}

function walkCommand(command: string, context: ShellContext, close: boolean): Call | Promise<Call> {
  const analysis = new Analysis(context, command, ENGINE, close);
  const frame: Frame = { analysis, state: startState(context.cwd), input: TEXT, printed: [], wrapped: false };
  let shape: Outline = { commands: [command], direct: false };
  const finish = (): Call => ({ ...shape, effects: analysis.effects, direct: shape.direct && !analysis.indirect });
  const giveUp = (error: unknown): Call => {
    analysis.unknown(error instanceof LimitReached || error instanceof RangeError ? "limit" : "syntax", "sh");
    analysis.indirect = true;
    return finish();
  };
  try {
    if (command.length > MAX_LENGTH) throw new LimitReached();
    // Shells drop NUL, and the noncharacters would pass for our own holes.
    if (/[\0\uFDD0-\uFDDF]/.test(command)) analysis.unknown("syntax", "sh");
    if (context.dialect === "powershell") shape = powershell().walkPowerShell(command, frame);
    else {
      const script = parseScript(command);
      shape = outline(script, command);
      subshell(script, frame);
    }
    if (close || !analysis.passedOver || !analysis.effects.some(({ kind }) => kind === "unknown")) return finish();
    return Promise.resolve(walkCommand(command, context, true)).then((second) => combined(finish(), second));
  } catch (error) {
    return error instanceof NotLoaded
      ? error.load().then(() => walkCommand(command, context, close), giveUp)
      : giveUp(error);
  }
}
