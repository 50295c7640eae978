import type { Assignment, Command } from "unbash";
import type { Frame } from "../analysis.ts";
import { ignoresPaths } from "../programs/readers.ts";
import { assign, restore, type State, type Variable } from "../state.ts";
import { among, TEXT } from "../value.ts";
import { declare, DECLARERS, runBuiltin } from "./builtins.ts";
import { evaluate, expandText, expandWords } from "./expand.ts";
import { checkSubscript, parameter } from "./parameters.ts";
import { divertsOutput, mayFailToOpen, redirect } from "./redirect.ts";

type FunctionCaller = (name: string, args: readonly string[], frame: Frame) => readonly State[] | undefined;

function assignedValues({ name, value, append, index }: Assignment, frame: Frame): readonly string[] {
  if (index) evaluate(index, frame);
  const isArray = value.type === "ArrayValue";
  const values = isArray ? expandWords(value.elements, frame) : [expandText(value, frame)];
  for (const text of values) checkSubscript(text, frame);
  if (index || isArray && value.elements.some(({ text }) => text.startsWith("["))) return [TEXT, TEXT];
  if (isArray) return append ? [...parameter(name, frame), ...values] : values;
  const rest = frame.state.variables.get(name)?.values.slice(1) ?? [];
  return [(append ? parameter(name, frame)[0] ?? "" : "") + values[0], ...rest];
}

function bind(assignments: readonly Assignment[], frame: Frame, marks?: Partial<Variable>): void {
  for (const assignment of assignments) {
    const values = assignedValues(assignment, frame);
    frame.state = assign(frame.state, assignment.name, values, marks);
  }
}

function expandCommand(node: Command, frame: Frame, declared: Map<string, readonly string[]>): string[] {
  const argv = node.name ? expandWords([node.name], frame) : [];
  const globs = !ignoresPaths(argv[0] ?? "") || frame.state.functions.has(argv[0] ?? "");
  for (const arg of node.args) {
    if (arg.type === "Assignment") declared.set(arg.name, assignedValues(arg, frame));
    else for (const word of expandWords([arg], frame, globs)) argv.push(word);
  }
  return argv;
}

/** Runs one simple command, and returns the states that it may leave. */
export function runCommand(node: Command, outer: Frame, callFunction: FunctionCaller): readonly State[] {
  const before = outer.state;
  const declared = new Map<string, readonly string[]>();
  const argv = expandCommand(node, outer, declared);
  const assignments = node.prefix.filter((item): item is Assignment => item.type === "Assignment");
  const [name] = argv;
  if (name === undefined) {
    const unassigned = { ...outer };
    bind(assignments, outer);
    // Shells differ in whether a bare redirection sees the assignments beside it.
    const [input] = [unassigned, outer].map((frame) => redirect(node.redirects, frame));
    const certain = node.redirects.length === 0 && !assignments.some(({ text }) => /\$\(|`/.test(text));
    // `$(< file)` is the file's text, and in other places prints nothing.
    outer.printed.push(
      node.redirects.length === 0
        ? ""
        : outer.analysis.close && node.redirects[0]?.operator === "<"
        ? input + TEXT
        : TEXT,
    );
    return [{ ...outer.state, succeeded: certain && !node.name || undefined }];
  }
  const input = redirect(node.redirects, outer, among("patch git", name));
  const frame: Frame = { ...outer, input, wrapped: outer.wrapped || /[$`]/.test(node.name?.text ?? "") };
  bind(assignments, frame, { exported: true });
  frame.state = { ...frame.state, succeeded: undefined };
  frame.analysis.site = node.pos;
  if (divertsOutput(node.redirects)) frame.printed.push("");

  let ends = callFunction(name, argv.slice(1), frame);
  if (!ends && among(DECLARERS, name)) ends = [declare(argv, declared, frame)];
  ends ??= runBuiltin([...argv, ...[...declared].map(([key, values]) => `${key}=${values.join(" ")}`)], frame);
  const temporary = assignments.map((assignment) => assignment.name).filter((key) => !declared.has(key));
  const states = ends.map((end) => restore(end, outer.state, temporary));
  return mayFailToOpen(node.redirects) ? [...states, { ...before, succeeded: false }] : states;
}
