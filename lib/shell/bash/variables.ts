import type { Frame } from "../analysis.ts";
import { among, isKnown, MORE, NAME, NAMES, NUMBER, TEXT } from "../value.ts";

/** Variables that Bash fills from the command's own text. */
const ECHOES = "_ REPLY MAPFILE OPTARG OLDPWD DIRSTACK FUNCNAME";

/** A variable's elements: none when it is certainly unset. */
export function parameter(name: string, { state, analysis }: Frame): readonly string[] {
  if (/^[1-9]\d*$/.test(name)) {
    const args = state.variables.get("@")?.values ?? [NAMES];
    const upTo = args.slice(0, Number(name));
    // A hole may be any number of arguments, so it hides which one comes after it.
    if (upTo.slice(0, -1).every(isKnown)) return args.slice(Number(name) - 1, Number(name));
    return [args.some((arg) => arg.includes(TEXT) || arg.startsWith("-")) ? TEXT : NAME];
  }
  if (among("? $ ! # RANDOM SECONDS LINENO PPID UID EUID BASHPID EPOCHSECONDS PIPESTATUS", name)) return [NUMBER];
  const known = state.variables.get(name === "*" ? "@" : name);
  if (known) return known.values;
  if (name === "PWD") return [state.cwd === TEXT ? NAME : state.cwd];
  if (name === "HOME") return [analysis.context.machine.home];
  if (name === "TMPDIR") return [analysis.temporaryDirectory];
  if (name === "CLAUDE_PROJECT_DIR" && analysis.context.machine.env(name)) return [analysis.context.root];
  if (among(ECHOES, name) || name.startsWith("BASH_")) return [TEXT];
  // The person's own environment is trusted to hold no options.
  return [name === "@" || name === "*" ? NAME + MORE : NAME];
}

/** Bash runs a substitution inside an array subscript whenever it takes the text as a number or a variable's name. */
export function checkSubscript(text: string, { analysis }: Frame): void {
  if (/\w\[[^[\]]{0,200}(?:\$\(|`)/.test(text)) analysis.unknown("program", "sh", text);
}
