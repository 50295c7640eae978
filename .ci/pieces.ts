// Deno 1.41 has no code cache, and reads JavaScript at about 25 KB a millisecond before it runs any of it: the whole
// bundle would double the time of a hook call. So for that runtime the program is cut at its dynamic imports, the
// pieces are stored in the executable behind the base runtime, and a small loader evaluates those that a call needs.
// Most functions in a piece never run in a hook call. A rehearsal of common calls tells which, and those are stored
// apart and read when they are first called. The rehearsal decides only speed, never behaviour.
import { type AnyNode, parse } from "acorn";
import { basename } from "pathe";
import { DISK } from "../lib/core/disk.ts";
import { deno, MAIN } from "./bundle.ts";
import { CHECKOUT, fail } from "./process.ts";

interface Piece {
  /** A function expression that takes the loader's `exports`, `later` and `lazily`, and returns its own exports. */
  readonly code: string;
  readonly needs: readonly number[];
}

/** The bundler writes a chunk's imports first and its exports last, always in these forms. */
const IMPORT = /^import(?:\{([^}]*)\}from)?"\.\/([^"]+)";/;
const EXPORT = /export\{([^}]*)\};$/m;
const DYNAMIC_IMPORT = /import\("\.\/([^"]+)"\)/g;

function pieceOf(chunk: string, names: readonly string[], isMain: boolean): Piece {
  const numberOf = (name = ""): number =>
    names.includes(name) ? names.indexOf(name) : fail(`no chunk is named ${name}`);
  const needs: number[] = [];
  let head = "";
  let body = chunk.trim();
  for (let found = IMPORT.exec(body); found; found = IMPORT.exec(body)) {
    body = body.slice(found[0].length);
    // An import without names only orders side effects, and our modules have none.
    if (found[1] === undefined) continue;
    needs.push(numberOf(found[2]));
    head += `var{${found[1].replaceAll(" as ", ":")}}=$exports[${needs.at(-1)}];`;
  }
  body = body.replace(DYNAMIC_IMPORT, (_, name) => `$later(${numberOf(name)})`)
    .replace(
      EXPORT,
      (_, list: string) => `return{${list.split(",").map((pair) => pair.split(" as ").reverse().join(":"))}}`,
    );
  const code = `(${isMain ? "async " : ""}function($exports,$later,$lazily){"use strict";${head}${body}\n})`;
  return { code, needs };
}

/** A stub is about this long. */
const SHORTEST = 60;

/** Below these, a function would see more than its piece's own variables. */
const SCOPES = /^(?:Class|BlockStatement|For|Switch|Catch)/;

type Callable = Extract<AnyNode, { type: `${string}Function${string}` }>;

/** The functions that can be taken out of a piece and evaluated in its scope. */
function outermost(node: AnyNode): Callable[] {
  if (node.type.includes("Function")) return [node as Callable];
  if (SCOPES.test(node.type) || (node.type === "Property" && (node.method || node.kind !== "init"))) return [];
  return Object.values(node).flat().flatMap((child) => typeof child?.type === "string" ? outermost(child) : []);
}

/** `eager`: compiled with its piece, which spares it a second parse. `apart`: read when it is first called. */
type Treatment = "eager" | "plain" | "apart";

/** A piece's code, with each function treated as `treatment` says. `store` keeps a text and gives its span. */
function arranged(
  code: string,
  treatment: (start: number) => Treatment,
  store: (start: number, text: string) => Span,
): string {
  // Parsing it also turns a change in the bundler's output into a failed build.
  const [piece] = outermost(parse(code, { ecmaVersion: "latest" }));
  const statements = piece?.body.type === "BlockStatement" ? piece.body.body : fail("a piece is no function");
  let [hoisted, rest, done] = ["", "", 0];
  for (const node of statements.flatMap(outermost)) {
    const text = code.slice(node.start, node.end);
    const how = treatment(node.start);
    // A stub would not stand in for a constructor or a method.
    if (how === "plain" || text.length < SHORTEST || /\bthis\b|new\.target/.test(text)) continue;
    const name = node.type === "FunctionDeclaration" ? node.id : undefined;
    // Without its own name, a function that mentions itself means the stub, as all others do.
    const value = `(${name ? code.slice(node.start, name.start) + code.slice(name.end, node.end) : text})`;
    rest += code.slice(done, node.start);
    done = node.end;
    if (how === "apart") rest += `function ${name?.name ?? ""}(...$a){return $own(${store(node.start, value)})(...$a)}`;
    else if (name) [hoisted, rest] = [`${hoisted}var ${name.name}=${value};`, `${rest};`];
    else rest += value;
  }
  const head = `"use strict";var $own=$lazily(($text)=>eval($text));${hoisted}`;
  return (rest + code.slice(done)).replace('"use strict";', () => head);
}

type Span = readonly [from: number, length: number];
type Table = readonly (readonly [span: Span, needs: readonly number[]])[];

/** Runs in the executable, from its own source text, so it may use nothing from this file. */
function loader(path: string, start: number, table: Table, main: number, seen?: number[]): unknown {
  // Held open, it stays the same file when an upgrade replaces the executable.
  const file = Deno.openSync(path);
  const decoder = new TextDecoder();
  const exports: unknown[] = [];
  const source = (from = 0, length = 0): string => {
    seen?.push(from);
    const bytes = new Uint8Array(length);
    file.seekSync(start + from, Deno.SeekMode.Start);
    for (let done = 0; done < length;) done += file.readSync(bytes.subarray(done)) ?? Infinity;
    return decoder.decode(bytes);
  };
  const functions = new Map<number, unknown>();
  const lazily = (evaluate: (text: string) => unknown) => (from: number, length: number): unknown =>
    functions.get(from) ?? functions.set(from, evaluate(source(from, length))).get(from);
  const later = (wanted: number): Promise<unknown> => {
    const order: number[] = [];
    const visit = (piece: number): void => {
      if (piece in exports || order.includes(piece)) return;
      table[piece]?.[1].forEach(visit);
      order.push(piece);
    };
    visit(wanted);
    const makers = (0, eval)(`[${order.map((piece) => source(...table[piece]?.[0] ?? []))}]`);
    order.forEach((piece, index) => exports[piece] = makers[index](exports, later, lazily));
    return Promise.resolve(exports[wanted]);
  };
  return later(main);
}

/** The pieces and their functions as one text, and the name of what starts at each byte: `3`, or `3:120` inside it. */
function laidOut(
  pieces: readonly Piece[],
  treatment: (piece: number, start: number) => Treatment,
): { text: string; table: Table; names: Map<number, string> } {
  const names = new Map<number, string>();
  let [text, size] = ["", 0];
  const store = (name: string, part: string): Span => {
    const span: Span = [size, new TextEncoder().encode(part).length];
    names.set(size, name);
    [text, size] = [text + part, size + span[1]];
    return span;
  };
  const table: Table = pieces.map(({ code, needs }, piece) => {
    const own = arranged(code, (start) => treatment(piece, start), (start, part) => store(`${piece}:${start}`, part));
    return [store(`${piece}`, own), needs];
  });
  return { text, table, names };
}

/** For each rehearsed call, the names of the pieces that it loaded and of the functions that it ran. */
async function usage(pieces: readonly Piece[], main: number, runtime: string, folder: string): Promise<Set<unknown>[]> {
  const [stored, script, trace] = [`${folder}/stored`, `${folder}/rehearsal.js`, `${folder}/trace`];
  const { text, table, names } = laidOut(pieces, () => "apart");
  Deno.writeTextFileSync(stored, text);
  Deno.writeTextFileSync(
    script,
    `const seen = [];
    addEventListener("unload", () => Deno.writeTextFileSync(${JSON.stringify(trace)}, JSON.stringify(seen)));
    await (${loader})(...${JSON.stringify([stored, 0, table, main])}, seen);`,
  );
  const program = [runtime, "run", "-A", "--unstable-fs", "--no-config", script];
  const printed = await deno("run", "-A", `${CHECKOUT}/test/bench/rehearsal.ts`, trace, ...program);
  return JSON.parse(printed).map((seen: number[]) => new Set(seen.map((at) => names.get(at))));
}

/** Writes into `folder` a base runtime that carries the pieces of `entry`, and the script to compile with it. */
export async function pack(entry: string, runtime: string, folder: string): Promise<{ base: string; script: string }> {
  const [chunks, base, script] = [`${folder}/chunks`, `${folder}/base`, `${folder}/loader.js`];
  await deno("bundle", "--quiet", "--minify", "--code-splitting", "--outdir", chunks, entry);
  const names = DISK.list(chunks);
  const main = names.indexOf(basename(entry).replace(/ts$/, "js"));
  const pieces = names.map((name, index) => pieceOf(Deno.readTextFileSync(`${chunks}/${name}`), names, index === main));

  const calls = entry === MAIN ? await usage(pieces, main, runtime, folder) : [];
  const count = (name: string): number => calls.filter((call) => call.has(name)).length;
  const { text, table } = laidOut(pieces, (piece, start) => {
    const [loads, runs] = [count(`${piece}`), count(`${piece}:${start}`)];
    return loads === 0 ? "plain" : runs === 0 ? "apart" : 2 * runs > loads ? "eager" : "plain";
  });
  Deno.copyFileSync(runtime, base);
  const start = Deno.statSync(base).size;
  Deno.writeTextFileSync(base, text, { append: true });
  Deno.writeTextFileSync(script, `await (${loader})(Deno.execPath(), ...${JSON.stringify([start, table, main])});\n`);
  return { base, script };
}
