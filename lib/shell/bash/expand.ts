import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { type Frame, LimitReached, MAX_LENGTH } from "../analysis.ts";
import { isPattern, unescaped } from "../pattern.ts";
import { assign, MAYBE_DASH, valuesOf } from "../state.ts";
import { PIPE_PATH } from "../targets.ts";
import { blurred, isKnown, MORE, NAME, NUMBER, single, TEXT } from "../value.ts";
import { expandBraces } from "./braces.ts";
import { expandGlob } from "./glob.ts";
import { checkSubscript, edited, parameter } from "./parameters.ts";

// A word is first rendered as one pattern, with its quoted characters escaped and these marks in it.
/** Ends a field. */
const SPLIT = "\uFDD8";
/** Was quoted, so the field stays even when it is empty. */
const QUOTED = "\uFDD9";
/** Starts an unquoted expansion, whose text is neither a tilde nor a sequence. */
const EXPANDED = "\uFDDA";

/** `fields` is an ordinary word; `text` is not split, as in an assignment; `quoted` is inside double quotes. */
type Mode = "fields" | "text" | "quoted";

function quote(text: string): string {
  return QUOTED + text.replace(/[\\*?[\]{},~!^]/g, "\\$&");
}

function plain(rendered: string): string {
  return unescaped(rendered).replaceAll(SPLIT, " ").replace(/[\uFDD9\uFDDA]/g, "");
}

function inserted(value: string, mode: Mode, { state, analysis }: Frame): string {
  if (mode === "quoted") return quote(value).replaceAll(MORE, `\\${MORE}`);
  const text = EXPANDED + value.replace(/[\\{},]/g, "\\$&");
  if (mode === "text") return text;
  const [separators = " \t\n"] = valuesOf(state, "IFS");
  if (!isKnown(separators) || [...separators].some((char) => !/\s/.test(char) && value.includes(char))) {
    return TEXT + MORE;
  }
  return (separators.includes(" ") ? analysis.split(text) : text).replace(
    /[ \t\n]/g,
    (char) => separators.includes(char) ? SPLIT : char,
  ).replaceAll(TEXT, TEXT + MORE);
}

function substitute(script: ParsedScript | undefined, frame: Frame): string {
  if (!script) throw new LimitReached();
  const [{ command } = { command: undefined }, ...others] = script.commands;
  const quotesText = command?.type === "Command" && command.name?.text === "cat" && others.length === 0 &&
    command.suffix.length === 1 && command.suffix[0]?.type === "HereDoc";
  frame.analysis.indirect ||= !quotesText;
  const output = frame.analysis.engine.subshell(script, { ...frame, input: blurred(frame.input), wrapped: true });
  let end = output.length;
  while (output[end - 1] === "\n") end--;
  // A hole is given twice as arguments, which must not double it at each level of nesting.
  return output.slice(0, end).replace(/([\uFDD0-\uFDD2])(?: \1)+/g, `$1${MORE}`);
}

/** Walks arithmetic or a test, whose value does not matter, for the commands and assignments in it. */
export function evaluate(node: SyntaxNode, frame: Frame): void {
  if (node.type === "Word") return checkSubscript(expandText(node, frame), frame);
  if (node.type === "ArithmeticCommandExpansion") return void substitute(node.script, frame);
  if (node.type === "ArithmeticWord") {
    return checkSubscript(node.parts ? expandParts(node.parts, frame) : node.value, frame);
  }
  const target = node.type === "ArithmeticUnary" && /\+\+|--/.test(node.operator)
    ? node.operand
    : node.type === "ArithmeticBinary" && /^(?![=!<>]=$).*=$/.test(node.operator) && node.left;
  if (target && target.type === "ArithmeticWord") frame.state = assign(frame.state, target.value, [NUMBER]);
  frame.analysis.nest(() => forEachChild(node, (child) => evaluate(child, frame)));
}

function elements(values: readonly string[], spread: boolean, mode: Mode, frame: Frame): string {
  if (mode === "quoted" && !spread) return inserted(values.join(" "), mode, frame);
  return values.map((value) => inserted(value, mode, frame)).join(SPLIT);
}

function renderParameter(part: ParameterExpansionPart, mode: Mode, frame: Frame): string {
  const { parameter: name, index, operation, prefix } = part;
  const list = [name, index?.text].find((text) => text === "@" || text === "*");
  if (index && !list) evaluate(index, frame);
  const all = parameter(name, frame);
  const at = !index ? 0 : /^\d$/.test(index.text) && all.every(isKnown) ? Number(index.text) : undefined;
  let values = list ? all : at === undefined ? [single(blurred(`${all.join(" ")} `))] : all.slice(at, at + 1);
  if (operation?.type === "Unknown" || operation?.type === "Transform" && operation.operand.text === "P") {
    frame.analysis.unknown("syntax", "sh");
  }
  if (operation?.type === "Default") {
    const fallback = render(operation.operand, mode, frame, true);
    const [value] = values;
    const absent = value === undefined || value === "" && operation.operator.startsWith(":");
    const settled = values.every(isKnown) && !prefix;
    const either = single(blurred(`${values.join(" ")} ${plain(fallback)} `));
    if (operation.operator.endsWith("=") && (absent || !settled)) {
      frame.state = assign(frame.state, name, [settled ? plain(fallback) : either]);
    }
    if (!settled) values = [either];
    else if (!operation.operator.endsWith("?") && absent !== operation.operator.endsWith("+")) return fallback;
    else if (operation.operator.endsWith("+")) values = [];
  } else if (operation) {
    const patterns = new Map<SyntaxNode, string>();
    forEachChild(operation, (word) => word.type === "Word" && patterns.set(word, render(word, "text", frame)));
    const operand = (word: Word): { pattern: string; text: string } => {
      const pattern = (patterns.get(word) ?? TEXT).replace(/[\uFDD9\uFDDA]/g, "");
      checkSubscript(unescaped(pattern), frame);
      return { pattern, text: unescaped(pattern) };
    };
    frame.analysis.step(values.length * 10);
    const sliced = list && operation.type === "Slice";
    values = sliced ? [TEXT, TEXT] : (values.length > 0 ? values : [""]).map((v) => edited(v, operation, operand));
  }
  if (prefix) values = [prefix === "#" ? NUMBER : TEXT];
  return elements(values, list === "@", mode, frame);
}

function renderPart(part: WordPart, mode: Mode, frame: Frame): string {
  switch (part.type) {
    case "Literal":
      return mode === "quoted" ? part.value && quote(part.value) : part.text.replaceAll("\\\n", "");
    case "SingleQuoted":
      // Within "${a:-'…'}" these quotes are ordinary characters, and what is between them is expanded.
      if (mode === "quoted" && /\$\(|`/.test(part.value)) frame.analysis.unknown("syntax", "sh");
      return quote(mode === "quoted" ? part.text : part.value);
    case "AnsiCQuoted":
      return quote(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return renderParts(part.parts, "quoted", frame) || (part.text.includes("@") ? "" : QUOTED);
    case "SimpleExpansion": {
      const name = part.text.slice(1);
      const values = parameter(name, frame);
      return elements(name === "@" || name === "*" ? values : values.slice(0, 1), name === "@", mode, frame);
    }
    case "ParameterExpansion":
      return frame.analysis.nest(() => renderParameter(part, mode, frame));
    case "CommandExpansion":
      // `${ …; }` runs in the shell itself, and may change it.
      if (part.text.startsWith("${")) frame.analysis.unknown("syntax", "sh");
      return inserted(substitute(part.script, frame), mode, frame);
    case "ProcessSubstitution":
      frame.analysis.lastSubstituted = `${substitute(part.script, { ...frame, input: TEXT })}\n`;
      return PIPE_PATH;
    case "ArithmeticExpansion":
      if (part.expression) evaluate(part.expression, frame);
      return NUMBER;
    case "ExtendedGlob":
      renderParts(part.parts ?? [], mode, frame);
      return NAME + MORE;
    case "Glob":
      return part.parts
        ? `[${renderParts(part.parts, mode, frame)}]`
        : mode === "quoted"
        ? quote(part.text)
        : part.text;
    case "BraceExpansion":
      return part.parts ? `{${frame.analysis.nest(() => renderParts(part.parts ?? [], mode, frame))}}` : part.text;
  }
}

function renderParts(parts: readonly WordPart[], mode: Mode, frame: Frame): string {
  let rendered = "";
  for (const [i, part] of parts.entries()) {
    // Braces expand first, so `$a{1,2}` names the variables a1 and a2.
    const renamed = part.type === "SimpleExpansion" && parts[i + 1]?.type === "BraceExpansion" ||
      part.type === "BraceExpansion" && /\$\w+[,}]/.test(part.text) && /^\w/.test(parts[i + 1]?.text ?? "");
    rendered += (renamed ? TEXT : "") + renderPart(part, mode, frame);
    if (rendered.length > 2 * MAX_LENGTH) throw new LimitReached();
  }
  frame.analysis.step(rendered.length >> 8);
  return rendered;
}

function render(word: Word, mode: Mode, frame: Frame, splits = false): string {
  const { text, value, pos, end } = word;
  const parts = word.parts ?? [{ type: "Literal", text, value, pos, end }];
  if (!splits || mode !== "fields") return renderParts(parts, mode, frame);
  return parts.map((part) =>
    part.type === "Literal"
      ? part.text.replace(/\\.|(\s)/gs, (all, space) => space ? SPLIT : all)
      : renderPart(part, mode, frame)
  ).join("");
}

function withTilde(rendered: string, frame: Frame): string {
  return rendered.replace(/^(\w+=)?~([\w+.-]*)(?=\/|$)/, (_, name = "", user: string) => {
    const variable = { "": "HOME", "+": "PWD", "-": "OLDPWD" }[user];
    return name + quote(variable ? parameter(variable, frame)[0] ?? NAME : NAME);
  });
}

/** The body of a heredoc. */
export function expandParts(parts: readonly WordPart[], frame: Frame): string {
  return plain(renderParts(parts, "quoted", frame));
}

/** A word that is neither split nor globbed. */
export function expandText(word: Word, frame: Frame): string {
  return plain(withTilde(render(word, "text", frame), frame));
}

function fieldsOf(rendered: string, frame: Frame, globs: boolean): string[] {
  return withTilde(rendered, frame).split(SPLIT).flatMap((field) => {
    const pattern = field.replace(/[\uFDD9\uFDDA]/g, "");
    if (pattern === "" && !field.includes(QUOTED)) return [];
    if (isPattern(pattern)) return globs ? expandGlob(pattern, frame) : [NAME + unescaped(pattern)];
    const value = single(unescaped(pattern));
    // A hole for several words is given twice, which is enough to show what each position does with it.
    const more = /(\uFDD4\d+\uFDD4|[\uFDD0-\uFDD2])\uFDD3/.exec(pattern)?.[1];
    return more ? [value, value.includes(TEXT) ? TEXT : more] : [value];
  });
}

/** The arguments that words become. Without `globs`, the disk is not read and a pattern becomes a hole. */
export function expandWords(words: readonly Word[], frame: Frame, globs = true): string[] {
  return words.flatMap((word) => {
    const [only, second] = word.parts ?? [];
    if (only ? only.type === "SingleQuoted" && !second : !/[~*?[{]/.test(word.text)) return [word.value];
    const rendered = render(word, "fields", frame);
    const braced = expandBraces(rendered);
    if (!braced) return Array(2).fill(/[-\uFDD0]/.test(rendered) ? TEXT : NAME);
    frame.analysis.step(braced.length >> 2);
    const mayStay = (braced[0] !== rendered || /^~[+-]/.test(rendered)) && frame.state.variables.has(MAYBE_DASH);
    if (mayStay) frame.view?.met.add("dash");
    return (mayStay && frame.view?.assumes.includes("dash") ? [rendered.replace(/^~[+-]/, "\\$&")] : braced).flatMap((
      item,
    ) => fieldsOf(item, frame, globs));
  });
}
