import type { ParameterOperation, Word } from "unbash";
import type { Frame } from "../analysis.ts";
import { matcher } from "../pattern.ts";
import { among, blurred, isKnown, MORE, NAME, NAMES, NUMBER, single, TEXT } from "../value.ts";

const MAX_EDITED = 200;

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
  // Hosts tell their hooks and their shells where the project lies.
  if (name.endsWith("_PROJECT_DIR") && analysis.context.machine.env(name)) return [analysis.context.root];
  if (among(ECHOES, name) || name.startsWith("BASH_")) return [TEXT];
  // The person's own environment is trusted to hold no options.
  return [name === "@" || name === "*" ? NAME + MORE : NAME];
}

/** Bash runs a substitution inside an array subscript whenever it takes the text as a number or a variable's name. */
export function checkSubscript(text: string, { analysis }: Frame): void {
  if (/\w\[[^[\]]{0,200}(?:\$\(|`)/.test(text)) analysis.unknown("program", "sh", text);
}

function remove(value: string, operator: string, pattern: string): string {
  const matches = matcher(pattern);
  for (let i = 0; i <= value.length; i++) {
    const size = operator.length === 1 ? i : value.length - i;
    const cut = operator.startsWith("#") ? size : value.length - size;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (matches(operator.startsWith("#") ? head : tail)) return operator.startsWith("#") ? tail : head;
  }
  return value;
}

function replace(value: string, operator: string, pattern: string, replacement: string): string {
  const matches = matcher(pattern);
  for (let start = 0; start <= (operator === "/#" ? 0 : value.length); start++) {
    const anchored = operator === "/#" || operator === "/%";
    for (let end = value.length; end >= (operator === "/%" ? value.length : anchored ? start : start + 1); end--) {
      if (!matches(value.slice(start, end))) continue;
      const rest = value.slice(end);
      return value.slice(0, start) + replacement +
        (operator === "//" ? replace(rest, "//", pattern, replacement) : rest);
    }
  }
  return value;
}

/** `${name…}` on one value, for the operations that edit it. `operand` gives a word as a pattern or as text. */
export function edited(
  value: string,
  operation: ParameterOperation,
  operand: (word: Word) => { pattern: string; text: string },
): string {
  const words = Object.values(operation).filter((field): field is Word => field?.type === "Word").map(operand);
  const exact = value.length <= MAX_EDITED && isKnown(value) &&
    words.every(({ text }) => text.length <= MAX_EDITED && isKnown(text) && !/[&(]/.test(text));
  const vague = single(blurred([value, ...words.map(({ text }) => text), ""].join(" ")));
  if (!exact) return isKnown(value) && value.includes("-") ? TEXT : vague;
  switch (operation.type) {
    case "Remove":
      return remove(value, operation.operator, operand(operation.operand).pattern);
    case "Replace":
      return replace(
        value,
        operation.operator,
        operand(operation.pattern).pattern,
        operand(operation.replacement).text,
      );
    case "Slice": {
      const [offset, length] = [operation.offset, operation.length].map((word) => word && operand(word).text);
      if (!/^(?:0|[1-9]\d*)$/.test(offset ?? "") || !/^(?:0|[1-9]\d*)$/.test(length ?? "0")) return TEXT;
      return [...value].slice(Number(offset), length ? Number(offset) + Number(length) : undefined).join("");
    }
    case "CaseModification": {
      if (operation.operand?.text) return TEXT;
      const head = operation.operator.length === 1 ? value.slice(0, 1) : value;
      return (operation.operator.startsWith("^") ? head.toUpperCase() : head.toLowerCase()) + value.slice(head.length);
    }
    default:
      return TEXT;
  }
}
