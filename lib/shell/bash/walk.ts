import type { AndOr, Case, For, If, ParsedScript, Pipeline, PipelineNode, Select, Statement, While } from "unbash";
import type { Frame, Scope } from "../analysis.ts";
import { seekInText } from "../seek.ts";
import { assign, EXIT_TRAPS, LOCALS, merge, ODD_OPTIONS, restore, sameState, type State, valuesOf } from "../state.ts";
import { blurred, isKnown, NAME, shallowestFirst, single, TEXT } from "../value.ts";
import { runCommand } from "./command.ts";
import { evaluate, expandWords } from "./expand.ts";
import { inEveryView } from "./glob.ts";
import { parameter } from "./parameters.ts";
import { parseScript } from "./parse.ts";
import { mayFailToOpen, redirect } from "./redirect.ts";

type States = readonly State[];

const MAX_UNROLLED = 400;
const MAX_LISTED = 20_000;
const EXACT_ROUNDS = 2;

/** The states in which the last command may have ended as `succeeded` says. */
function having(states: States, succeeded: boolean): States {
  return states.filter((state) => !state.jump && state.succeeded !== !succeeded).map((s) => ({ ...s, succeeded }));
}

function jumped(states: States): States {
  return states.filter((state) => state.jump);
}

function unsure(states: States): States {
  return states.map((state) => ({ ...state, succeeded: undefined }));
}

/** Commands that share one input each get an unknown part of it. */
function shared(scope: Scope): Scope {
  return { ...scope, input: blurred(scope.input) };
}

function walkList(list: { readonly commands: readonly Statement[] }, start: States, outer: Scope): States {
  const scope = list.commands.length > 1 ? shared(outer) : outer;
  return scope.analysis.nest(() =>
    list.commands.reduce((states, { command, background }) => {
      const run = (): States =>
        command.type === "AndOr" ? walkAndOr(command, states, shared(scope)) : walk(command, states, scope);
      return background ? (scope.analysis.inAnyOrder(run, true), unsure(states)) : run();
    }, start)
  );
}

function walkAndOr({ commands, operators }: AndOr, start: States, scope: Scope): States {
  return commands.reduce((states, command, i) => {
    if (i === 0) return walk(command, states, scope);
    const needs = operators[i - 1] === "&&";
    scope.printed.push("");
    return merge([...jumped(states), ...having(states, !needs), ...walk(command, having(states, needs), scope)]);
  }, start);
}

function outputOf(printed: readonly string[]): string {
  return printed.length > 1 ? blurred(printed.join("\n")) : printed[0] ?? "";
}

/** Runs `body` as a shell that ends, with the exit traps that it sets. */
function walkShell(state: State, outer: Scope, body: (start: States, scope: Scope) => States): string {
  const scope: Scope = { ...outer, printed: [] };
  for (const end of body([state.variables.has(EXIT_TRAPS) ? assign(state, EXIT_TRAPS, []) : state], scope)) {
    for (const trap of valuesOf(end, EXIT_TRAPS)) {
      source(trap, { ...scope, wrapped: true, state: { ...end, jump: undefined } });
    }
  }
  return outputOf(scope.printed);
}

function walkPipeline({ commands, prefixes }: Pipeline, state: State, scope: Scope): States {
  const last = commands.at(-1);
  if (last && commands.length === 1) {
    const after = walk(last, [state], scope);
    return prefixes.some(({ type }) => type === "Negation") ? unsure(after) : after;
  }
  let ends: States = [];
  scope.printed.push(scope.analysis.inAnyOrder(() =>
    commands.reduce(
      (input, command) => walkShell(state, { ...scope, input }, (start, inner) => ends = walk(command, start, inner)),
      scope.input,
    )
  ));
  // Under zsh, the shell of macOS, and under `lastpipe`, the last command runs in the shell itself.
  const lasts = scope.analysis.context.machine.platform === "darwin" || state.variables.has(ODD_OPTIONS);
  return unsure([state, ...lasts ? ends : []]);
}

function walkIf(node: If, state: State, scope: Scope): States {
  const ends: State[] = [];
  let rest: States = [state];
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = walkList(clause, rest, scope);
    ends.push(...jumped(tested), ...walkList(then, having(tested, true), scope));
    rest = having(tested, false);
  }
  return [...ends, ...node.else ? walkList(node.else, rest, scope) : unsure(rest)];
}

function walkCase(node: Case, frame: Frame): States {
  for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) evaluate(word, frame);
  let entering: States = unsure([frame.state]);
  let ends = entering;
  for (const { body, terminator } of node.items) {
    const after = walkList(body, entering, frame);
    ends = merge([...ends, ...after]);
    if (terminator === ";&" || terminator === ";;&") entering = merge([...entering, ...after]);
  }
  return ends;
}

/** `break` and `continue` are not told apart: after either, the loop may go on or end. */
function landed(states: States): States {
  return states.map((state) => ({
    ...state,
    succeeded: undefined,
    jump: state.jump === "loop" ? undefined : state.jump,
  }));
}

/** Walks a loop's round until it brings no new state and no new file. */
function repeat(state: State, { analysis }: Scope, round: (states: States) => States): States {
  let states = landed([state]);
  for (let count = 1;; count++) {
    const [before, version] = [states, analysis.files.version];
    states = merge([...before, ...landed(round(before))]);
    const settled = (): boolean => states.every((now) => before.some((old) => sameState(old, now)));
    if (count > EXACT_ROUNDS && !settled()) states = merge(states, 1);
    if (settled() && analysis.files.version === version) return states;
    analysis.step(count ** 2);
  }
}

function walkFor(node: For | Select, frame: Frame): States {
  const { analysis } = frame;
  const items = node.wordlist ? expandWords(node.wordlist, frame) : parameter("@", frame);
  const round = (states: States, item: string): States =>
    walkList(node.body, merge(states.map((state) => assign(state, node.name.value, [single(item)]))), frame);
  if (node.type === "Select") return repeat(frame.state, frame, (states) => round(states, TEXT));
  const outer = analysis.repeats;
  if (outer * items.length > MAX_UNROLLED || !items.every(isKnown)) {
    const kinds = [...new Set(items.map(single))];
    const some = outer * kinds.length > MAX_UNROLLED
      ? [kinds.some((i) => blurred(i).includes(TEXT)) ? TEXT : NAME]
      : kinds;
    return repeat(frame.state, frame, (states) => some.flatMap((item) => round(states, item)));
  }
  analysis.repeats *= items.length;
  let states: States = [frame.state];
  let left: States = [];
  for (const item of items) {
    const after = round(states, item);
    left = merge([...left, ...landed(jumped(after))]);
    states = landed(after);
  }
  analysis.repeats = outer;
  return [...left, ...landed(states)];
}

/** A closer look also gives a `while read` loop each line of a known input, the shallowest paths first. */
function walkLines({ clause, body }: While, frame: Frame, input: string): void {
  const { analysis } = frame;
  const first = clause.commands[0]?.command;
  const reading = first?.type === "AndOr" ? first.commands[0] : first;
  if (reading?.type !== "Command" || reading.name?.text !== "read" || !isKnown(input) || !analysis.looksCloser()) {
    return;
  }
  const lines = shallowestFirst(input.split("\n", MAX_LISTED).filter(Boolean));
  const outer = analysis.repeats;
  const some = lines.slice(0, MAX_UNROLLED / outer);
  analysis.repeats *= some.length;
  for (const line of some) walkList(body, walk(reading, [frame.state], { ...frame, input: `${line}\n` }), frame);
  analysis.repeats = outer;
}

function walkWhile(node: While, frame: Frame, input: string): States {
  const ends = repeat(frame.state, frame, (states) => {
    const tested = walkList(node.clause, states, frame);
    return [...tested, ...walkList(node.body, having(tested, node.kind === "while"), frame)];
  });
  if (frame.analysis.effects.some(({ kind }) => kind === "unknown")) walkLines(node, frame, input);
  return ends;
}

function callFunction(name: string, args: readonly string[], frame: Frame): States | undefined {
  const body = frame.state.functions.get(name)?.node.body;
  if (!body) return undefined;
  const start = [assign(assign(frame.state, "@", args), LOCALS, [])];
  const scope = { ...frame, wrapped: true };
  return (body.type === "CompoundList" ? walkList(body, start, scope) : walk(body, start, scope)).map((end) => ({
    ...restore(end, frame.state, ["@", LOCALS, ...valuesOf(end, LOCALS)]),
    jump: end.jump === "exit" ? end.jump : undefined,
  }));
}

function walkFrom(node: PipelineNode, state: State, scope: Scope): States {
  const whole = node.type === "Command" || node.type === "Pipeline" || node.type === "Redirected";
  const frame: Frame = { ...whole ? scope : shared(scope), state };
  // What a branch or a loop prints is never exact.
  if (!whole && node.type !== "Subshell" && node.type !== "BraceGroup") scope.printed.push("");
  switch (node.type) {
    case "Command":
      return inEveryView(frame, (viewing) => runCommand(node, viewing, callFunction));
    case "Pipeline":
      return walkPipeline(node, state, scope);
    case "Redirected": {
      const input = redirect(node.redirects, frame, node.command.type === "While");
      scope.printed.push("");
      const ends = walk(node.command, [frame.state], { ...scope, input });
      return mayFailToOpen(node.redirects) ? [...ends, { ...state, succeeded: false }] : ends;
    }
    case "BraceGroup":
      return walkList(node.body, [state], frame);
    case "Subshell":
      scope.printed.push(walkShell(state, frame, (start, inner) => walkList(node.body, start, inner)));
      return unsure([state]);
    case "If":
      return walkIf(node, state, frame);
    case "Case":
      return walkCase(node, frame);
    case "For":
    case "Select":
      return scope.analysis.inAnyOrder(() => inEveryView(frame, (viewing) => walkFor(node, viewing)));
    case "While":
      return scope.analysis.inAnyOrder(() => walkWhile(node, frame, scope.input));
    case "ArithmeticFor":
      return scope.analysis.inAnyOrder(() =>
        repeat(state, frame, (states) =>
          states.flatMap((now) => {
            const inner = { ...frame, state: now };
            for (const part of [node.initialize, node.test, node.update]) if (part) evaluate(part, inner);
            return [inner.state, ...walkList(node.body, [inner.state], frame)];
          }))
      );
    case "TestCommand":
    case "ArithmeticCommand":
      if (node.expression) evaluate(node.expression, frame);
      return unsure([frame.state]);
    case "Function":
      return [{ ...state, succeeded: true, functions: new Map(state.functions).set(node.name.value, { node }) }];
    case "Coproc":
      if (node.body.type !== "CompoundList") {
        const { body } = node;
        scope.analysis.inAnyOrder(() => walk(body, [state], { ...frame, input: TEXT }), true);
      }
      return unsure([state]);
  }
}

function walk(node: PipelineNode, states: States, scope: Scope): States {
  return merge(states.flatMap((state) => {
    scope.analysis.step(1 + (state.variables.size + state.functions.size >> 4) + (node.end - node.pos >> 9));
    return state.jump ? [state] : walkFrom(node, state, scope);
  }));
}

function walkScript(given: string | ParsedScript, start: States, scope: Scope): States {
  if (typeof given === "string") {
    scope.analysis.step(given.length >> 6);
    scope.analysis.indirect = true;
    if (given.includes(TEXT)) scope.analysis.unknown("program", "sh");
  }
  const script = typeof given === "string" ? parseScript(given) : given;
  // Bash runs the lines before an error, so the commits among them must still be found.
  if (script.errors?.length) scope.analysis.unknown("syntax", "sh");
  const ends = walkList(script, start, scope);
  const [state] = start;
  if (script.errors?.length && typeof given === "string" && state) seekInText(given, { ...scope, state });
  return ends;
}

export function source(script: string | ParsedScript, frame: Frame): States {
  return walkScript(script, [frame.state], frame);
}

export function subshell(script: string | ParsedScript, frame: Frame): string {
  return walkShell(frame.state, frame, (start, scope) => walkScript(script, start, scope));
}
