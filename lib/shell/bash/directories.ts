import { pathWithin, portablePath } from "../../core/paths.ts";
import type { Frame } from "../analysis.ts";
import { parseArguments } from "../options.ts";
import {
  assign,
  DIRECTORY_STACK,
  MADE_DIRECTORIES,
  ODD_OPTIONS,
  restore,
  type State,
  STRAYED,
  valuesOf,
} from "../state.ts";
import { isAbsolute, isKnown, lexical, TEXT, under } from "../value.ts";
import { parameter } from "./parameters.ts";

function certainlyDirectory(path: string, { analysis, state }: Frame): boolean {
  const { files, temporaries, context: { machine } } = analysis;
  const real = files.real("/", path);
  const made = [...valuesOf(state, MADE_DIRECTORIES), ...temporaries];
  if (made.some((other) => pathWithin(machine.platform, real, other) !== undefined)) return !files.isRemoved(real);
  return machine.disk.kind(real) === "directory" && !files.isRemoved(real) &&
    !files.isChanged(files.real("/", path, false)) && files.resolve("/", path, true)?.length === 1;
}

/** Where `cd target` may arrive, and whether it is sure to. */
function destinations(target: string, physical: boolean, frame: Frame): { places: string[]; certain: boolean } {
  const { state, analysis: { files, context } } = frame;
  const path = under(state.cwd, portablePath(context.machine.platform, target));
  const odd = state.variables.has(ODD_OPTIONS);
  // Under `cdable_vars`, a word that is no directory names a variable.
  const searched = state.variables.has("CDPATH") && !isAbsolute(target) || odd && state.variables.has(target);
  if (!isKnown(path) || searched) return { places: [TEXT], certain: false };
  const [logical, real] = [lexical(path), files.real("/", path)];
  const certain = certainlyDirectory(path, frame) && certainlyDirectory(logical, frame);
  if (physical) return { places: files.resolve("/", path, true) ?? [TEXT], certain };
  // When the lexical path is no directory, Bash tries the real one.
  return { places: (certain || !target.includes("..")) && !odd ? [logical] : [logical, real], certain };
}

export function changeDirectory(builtin: "cd" | "pushd" | "popd", words: readonly string[], frame: Frame): State[] {
  const { state } = frame;
  const args = parseArguments(words, { stops: true });
  const stack = valuesOf(state, DIRECTORY_STACK);
  const [operand] = args.operands;
  const failed = { ...frame.analysis.searching ? assign(state, STRAYED, []) : state, succeeded: false };
  let target = operand ?? parameter("HOME", frame)[0] ?? TEXT;
  if (operand === "-") target = parameter("OLDPWD", frame)[0] ?? TEXT;
  if (builtin === "popd") target = stack.at(-1) ?? TEXT;
  const rotates = builtin !== "cd" &&
    (args.options.length > 0 || (builtin === "popd" ? operand !== undefined : /^\+|^$/.test(operand ?? "")));
  if (rotates) return [assign({ ...state, cwd: TEXT }, DIRECTORY_STACK, [])];

  const { places, certain } = destinations(target, args.has("-P"), frame);
  let left = assign(restore(state, { ...state, variables: new Map() }, ["PWD"]), "OLDPWD", [state.cwd]);
  if (builtin !== "cd") {
    left = assign(left, DIRECTORY_STACK, builtin === "popd" ? stack.slice(0, -1) : [...stack, state.cwd]);
  }
  const arrived = places.map((cwd) => ({ ...left, cwd, succeeded: true }));
  const plain = args.operands.length < 2 && args.options.every(({ name }) => name === "-P" || name === "-L");
  return certain && plain ? arrived : [...arrived, failed];
}
