import type { Frame } from "../analysis.ts";
import { changeDirectory } from "../bash/directories.ts";
import type { Outline } from "../bash/parse.ts";
import { Run } from "../run.ts";
import { assign, merge, type State } from "../state.ts";
import { writePath } from "../targets.ts";
import { among, isKnown, NAME, TEXT } from "../value.ts";
import { parameters, pathsOf, READING, WRITING } from "./cmdlets.ts";
import { type Token, tokenise } from "./words.ts";

const LOCATIONS = { cd: "set-location sl cd chdir", pushd: "push-location pushd", popd: "pop-location popd" } as const;
/** Aliases of cmdlets, and Windows programs, that share a name with a program of the table. */
const FALSE_FRIENDS = "curl wget sort.exe kill sc set start man more find tree timeout . source env time test history";
const KEYWORDS = "if elseif else try catch finally";
const METHODS =
  /^(?:trim(?:start|end)?|to(?:string|lower|upper)|split|substring|contains|(?:starts|ends)with|pad(?:left|right)|indexof)$/i;

function split(tokens: readonly Token[], kind: Token["kind"]): Token[][] {
  const groups: Token[][] = [[]];
  for (const token of tokens) {
    // A line that ends in a pipe goes on.
    if (token.kind !== kind) groups.at(-1)?.push(token);
    else if (groups.at(-1)?.at(-1)?.kind !== "pipe") groups.push([]);
  }
  return groups.filter((group) => group.length > 0);
}

/** Whether a word's own text calls a method that may change something, or assigns to a property. */
function invokes(word: Token, script: string): boolean {
  const own = word.scripts.reduce((text, inner) => text.replace(inner, ""), script.slice(word.start, word.end));
  const bare = own.replace(/'[^']*'|"[^"]*"/g, "$");
  return /::|^@\w/.test(bare) || [...bare.matchAll(/\.([\w$]*)[({]/g)].some(([, name = ""]) => !METHODS.test(name));
}

/** Also the entries of a calculated property, as in `@{ n = "a"; e = { … } }`. */
function assignment(words: readonly Token[], script: string): { name: string; rest: Token[] } | undefined {
  const [first, second] = words;
  const name = first &&
    /^(?:\$|(?=(?:n|name|l|label|e|expression)\b))((?:env:)?\w+)\s*=(?!=)/i.exec(
      script.slice(first.start, second?.end ?? first.end),
    )?.[1];
  if (!first || !name) return undefined;
  const holder = first.value.includes("=") ? first : second ?? first;
  const start = script.indexOf("=", holder.start) + 1;
  const attached = {
    ...holder,
    start,
    value: holder.value.slice(holder.value.indexOf("=") + 1),
    quoted: /["']/.test(script[start] ?? ""),
  };
  return { name, rest: [...start < holder.end ? [attached] : [], ...words.slice(words.indexOf(holder) + 1)] };
}

/** A program may expand a wildcard itself, and takes either slash in a path. */
function nativeArgument({ value, quoted }: Token): string {
  if (!quoted && /^(?!-).*\*/.test(value)) return NAME + value;
  return /^(?:[A-Za-z]:|[\w.-]+)\\[\w .\\-]*$/.test(value) ? value.replaceAll("\\", "/") : value;
}

function runCommand(words: readonly Token[], called: boolean, script: string, frame: Frame): readonly State[] {
  const [first, ...rest] = words;
  if (!first) return [frame.state];
  const name = first.value.toLowerCase();
  const run = new Run(name, rest.map(({ value }) => value), frame);
  const isExpression = !called &&
    (first.quoted || /^(?:[$({\d!,]|@[({]|-not\b)/.test(script.slice(first.start, first.end)));
  if (among("return exit", name) && !called) return runCommand(rest, false, script, frame);
  // The list of `foreach ($x in …)` may come from a command.
  if (isExpression && rest[0]?.value === "in") return runCommand(rest.slice(1), false, script, frame);
  if (isExpression || among(KEYWORDS, name.replaceAll(TEXT, ""))) {
    const inert = (word: Token): boolean =>
      word.quoted || among(KEYWORDS, word.value.replaceAll(TEXT, "").toLowerCase()) ||
      !word.value.includes("=") && /^[-$({@\d!,+*/%]/.test(script[word.start] ?? "");
    if (!words.every(inert)) run.unknown();
    return [frame.state];
  }
  if (among(READING, name)) return [frame.state];
  if (among("foreach-object foreach %", name.replaceAll(TEXT, ""))) {
    // Given a name instead of a block, it calls that method.
    if (rest.some((word) => word.scripts.length === 0)) run.unknown();
    return [frame.state];
  }
  const args = parameters(rest);
  for (const builtin of ["cd", "pushd", "popd"] as const) {
    if (!among(LOCATIONS[builtin], name)) continue;
    return changeDirectory(builtin, builtin === "popd" ? [] : args ? pathsOf(args) : [TEXT], frame);
  }
  const cmdlet = Object.entries(WRITING).find(([names]) => among(names, name))?.[1];
  if (cmdlet && args) cmdlet(run, args);
  else if (cmdlet || among(FALSE_FRIENDS, name) || run.args.includes("--%")) run.unknown();
  else if (among("invoke-expression iex", name)) {
    run.unknown();
    frame.analysis.search(() => walkPowerShell(run.args.join(" "), { ...frame, wrapped: true }));
  } else {
    frame.analysis.engine.launch([first.value.replaceAll("\\", "/"), ...rest.map(nativeArgument)], frame);
  }
  return [frame.state];
}

function runElement(tokens: readonly Token[], script: string, frame: Frame): readonly State[] {
  const { analysis } = frame;
  const words: Token[] = [];
  analysis.step();
  for (const [i, token] of tokens.entries()) {
    for (const inner of token.scripts) {
      analysis.indirect = true;
      const ends = analysis.nest(() => walkScript(inner, { ...frame, wrapped: true }).ends);
      // A block runs in this very session, any number of times.
      if (ends.some(({ cwd }) => cwd !== frame.state.cwd)) frame.state = { ...frame.state, cwd: TEXT };
      frame.state = merge([frame.state, ...ends], 1)[0] ?? frame.state;
    }
    if (token.kind === "word" && invokes(token, script) || token.kind === "call" && i > 0) {
      analysis.unknown("syntax", "powershell");
    }
    const before = tokens[i - 1];
    if (before?.kind === "redirect" && !before.value.includes("&")) {
      const discards = script.slice(token.start, token.end).toLowerCase() === "$null" || /^nul$/i.test(token.value);
      if (!discards) {
        writePath(frame, "powershell", /[*?[]|^~/.test(token.value) ? TEXT : token.value.replaceAll("\\", "/"));
      }
    } else if (token.kind === "word") words.push(token);
  }
  analysis.site = tokens[0]?.start ?? 0;
  const assigned = assignment(words, script);
  const ends = runCommand(assigned?.rest ?? words, tokens[0]?.kind === "call", script, frame);
  if (!assigned) return ends;
  if (/^PSDefault/i.test(assigned.name)) analysis.unknown("program", "powershell");
  if (!/^env:/i.test(assigned.name)) return ends;
  const [value, more] = assigned.rest;
  const text = value?.quoted && !more ? value.value : TEXT;
  return ends.map((end) => assign(end, assigned.name.slice("env:".length).toUpperCase(), [text], { exported: true }));
}

function walkScript(script: string, frame: Frame): { statements: Token[][]; tokens: Token[]; ends: readonly State[] } {
  const { analysis, analysis: { context: { machine } } } = frame;
  analysis.step(script.length >> 6);
  const reassigns = (name: string): boolean => analysis.command.toLowerCase().replace(/\s/g, "").includes(`${name}=`);
  const known = new Map<string, string>();
  const { tokens, broken } = tokenise(script, (name) => {
    if (!/^(?:env:\w+|home|pwd|_|psitem|null|lastexitcode)$/.test(name)) return TEXT;
    const value = among("home env:home env:userprofile", name)
      ? machine.home
      : among("env:temp env:tmp", name)
      ? analysis.temporaryDirectory
      : NAME;
    if (!known.has(name)) known.set(name, known.size > 20 || reassigns(name) ? TEXT : value);
    return known.get(name) ?? TEXT;
  });
  if (broken || !isKnown(script)) analysis.unknown("syntax", "powershell");
  const statements = split(tokens, "separator");
  const conditional = tokens.some(({ kind, value }) => kind === "separator" && value.length === 2);
  let ends: readonly State[] = [frame.state];
  for (const [i, statement] of statements.entries()) {
    const before = ends;
    for (const element of split(statement, "pipe")) {
      ends = merge(ends.flatMap((state) => runElement(element, script, { ...frame, state, input: TEXT })));
    }
    // After `&&` or `||`, a statement may be skipped.
    if (conditional && i > 0) ends = merge([...before, ...ends]);
  }
  return { statements, tokens, ends };
}

/** Understands plain pipelines of known cmdlets and of the programs in the table. */
export function walkPowerShell(script: string, frame: Frame): Outline {
  const { statements, tokens } = walkScript(script, frame);
  const plain = tokens.every(({ kind, value }, i) =>
    kind === "word" || kind === "separator" || kind === "call" && i === 0 || kind === "redirect" && value.includes("&")
  );
  return {
    commands: statements.map((statement) => script.slice(statement[0]?.start, statement.at(-1)?.end)),
    direct: statements.length === 1 && plain,
  };
}
