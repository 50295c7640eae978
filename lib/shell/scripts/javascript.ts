import { among } from "../value.ts";
import { bindings, callArguments, isName, literalOf } from "./tokens.ts";

const WRITERS = "writeFileSync appendFileSync";

/** What may be used of each object that can reach the system. Such an object may not be passed around. */
const MEMBERS: Readonly<Record<string, string>> = {
  fs: `readFileSync readdirSync existsSync statSync lstatSync realpathSync readlinkSync ${WRITERS}`,
  process:
    "argv env version versions platform arch cwd exit exitCode stdin stdout stderr execPath pid memoryUsage release uptime",
  path: "join resolve dirname basename extname relative normalize parse sep isAbsolute",
  os: "platform arch cpus homedir tmpdir hostname release type totalmem freemem EOL availableParallelism",
  crypto: "createHash randomUUID randomBytes",
  util: "inspect format",
};

/** The other globals of `node -e`, and the properties that lead to `Function`. */
const FORBIDDEN =
  "eval Function import with globalThis global this module exports Reflect Proxy WebAssembly fetch WebSocket " +
  "localStorage constructor prototype __proto__ arguments assert async_hooks child_process cluster dgram diagnostics_channel " +
  "dns domain http http2 https inspector net perf_hooks readline repl sys tls trace_events tty v8 vm wasi worker_threads";

const METHODS =
  "log error warn info table dir parse stringify keys values entries fromEntries assign from isArray map filter " +
  "reduce forEach find findIndex findLast some every includes indexOf lastIndexOf join slice splice concat sort reverse " +
  "toSorted flat flatMap fill at push pop shift unshift split trim trimStart trimEnd padStart padEnd repeat replace " +
  "replaceAll match matchAll search test exec startsWith endsWith substring substr charAt charCodeAt codePointAt " +
  "fromCharCode fromCodePoint toLowerCase toUpperCase localeCompare normalize toString toFixed toISOString toLocaleString " +
  "getTime now has get set add delete hasOwn hasOwnProperty isInteger max min abs floor ceil round pow sqrt random " +
  "resolve dirname basename extname relative byteLength isDirectory isFile update digest write on setEncoding then catch " +
  "alloc encode decode segment log2 log10 trunc sign parseInt parseFloat isNaN getFullYear getMonth getDate getHours " +
  "toUTCString toLocaleDateString toLocaleTimeString getOwnPropertyNames Segmenter";

/** A default or named import, which is read as the `require` that does the same. */
const IMPORT = /(^|; ?)import (?:\* as )?(\w{1,40}|\{[\w, ]{1,200}\}) from ("[\w:]{1,40}"|'[\w:]{1,40}')/gm;

const MAX_NESTING = 3;

function tokenise(script: string, nesting = 0): string[] | undefined {
  const plain =
    /\s+|\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'|`(?:[^`\\]|\\[^])*`|\d\w*(?:\.\d*)?|[\w$\uFDD2]+|\?\.(?!\d)|\.\.\.|=>|[=!<>]=+|\/(?!\*)|[!%&(-.:-?[\]^{-~]/y;
  const regex = /\/(?![/*])(?:\[(?:[^\]\\\n]|\\.)*\]|\\.|[^/\\\n[])+\/[a-z]*/y;
  const tokens: string[] = [];
  for (let at = 0; at < script.length;) {
    const last = tokens.at(-1) ?? "(";
    const operand = /^(?:[\w$\uFDD2"'`)\]}]|\/.)/.test(last) && !among("return typeof of in case else do void", last);
    const pattern = /^\/[^/*]/.test(script.slice(at, at + 2)) && !operand ? regex : plain;
    pattern.lastIndex = at;
    const token = pattern.exec(script)?.[0];
    if (token === undefined) return undefined;
    at += token.length;
    if (/^(?:\s|\/[/*])/.test(token)) continue;
    // `a++ / b` and `if (a) /b/` are read the wrong way round, so such text must be harmless as either.
    if (
      pattern === regex
        ? "+-".includes(last)
        : token === "/" && ")}".includes(last) && /^[^\n]{0,200}?["'`][^\n]{0,200}\//.test(script.slice(at, at + 400))
    ) return undefined;
    tokens.push(token === "?." ? "." : token);
    if (!token.startsWith("`")) continue;
    const fields = token.match(/\$\{[^{}]*\}/g) ?? [];
    if (nesting >= MAX_NESTING || fields.length !== token.split("${").length - 1) return undefined;
    for (const field of fields) {
      const inner = tokenise(field.slice(2, -1), nesting + 1);
      if (!inner) return undefined;
      tokens.push("+", "(", ...inner, ")");
    }
  }
  return tokens;
}

/** The files that a Node script writes. Nothing unless all that it uses is known to do no more than that. */
export function javascriptWrites(script: string): string[] | undefined {
  const tokens = tokenise(script.replace(IMPORT, "$1const $2 = require($3);"));
  if (!tokens) return undefined;
  // Nothing in `path` reaches the system, and scripts often use that name for a variable.
  const modules = new Map(Object.keys(MEMBERS).filter((name) => name !== "path").map((name) => [name, name]));
  const bound = bindings(tokens, (at) => tokens[at - 1] === "(" && (tokens[at - 2] ?? "").endsWith("Sync"));
  const writes: (string | undefined)[] = [];
  const pathOf = (arg: readonly string[] | undefined): string | undefined => {
    const at = bound.get(arg?.join("") ?? "") ?? -1;
    if (at < 0) return literalOf(arg);
    const ends = among("; , const let", tokens[at + 3] ?? "") || modules.has(tokens[at + 3] ?? "");
    return among("const let var ,", tokens[at - 1] ?? "") && tokens[at + 1] === "=" && ends
      ? literalOf(tokens.slice(at + 2, at + 3))
      : undefined;
  };
  /** Checks the `.member` at `at`, and returns where it ends. */
  const member = (module: string, at: number): number | undefined => {
    const name = tokens[at + 1] ?? "";
    if (tokens[at] !== "." || !among(MEMBERS[module], name)) return undefined;
    if (among(WRITERS, name)) {
      writes.push(tokens[at + 2] === "(" ? pathOf(callArguments(tokens, at + 2)?.[0]) : undefined);
    }
    return at + 1;
  };
  const required = (at: number): number | undefined => {
    if (tokens[at + 1] === "." && tokens[at + 2] === "resolve") return at + 2;
    const name = tokens[at + 1] === "(" && tokens[at + 3] === ")"
      ? literalOf(tokens.slice(at + 2, at + 3))?.replace(/^node:/, "")
      : undefined;
    if (name?.endsWith(".json")) return at + 3;
    if (name === undefined || !Object.hasOwn(MEMBERS, name)) return undefined;
    if (tokens[at + 4] === "." || tokens[at - 1] !== "=") return member(name, at + 4);
    const target = tokens[at - 2];
    if (isName(target) && among("const let var , ;", tokens[at - 3] ?? ";") && (modules.get(target) ?? name) === name) {
      if (tokens.indexOf(target) < at - 2 || tokens[at + 4] === "[") return undefined;
      modules.set(target, name);
      return at + 3;
    }
    const names = target === "}" ? tokens.slice(tokens.lastIndexOf("{", at) + 1, at - 2) : ["?"];
    return names.every((word) => word === "," || among(MEMBERS[name], word) && !among(WRITERS, word))
      ? at + 3
      : undefined;
  };

  for (let at: number | undefined = 0; at < tokens.length; at++) {
    const token: string = tokens[at] ?? "";
    const before = tokens[at - 1] ?? "";
    const after: string = tokens[at + 1] ?? "";
    const module = modules.get(token);
    if (among(FORBIDDEN, before === "." && !/^(?:constructor|prototype|__proto__)$/.test(token) ? "" : token)) {
      return undefined;
    }
    // Given a `flag`, even `readFileSync` can empty a file.
    if (/^["'`]?flag["'`]?$/.test(token) || /^["'`]/.test(token) && /constructor|__proto__/.test(token)) {
      return undefined;
    }
    // A property whose name is computed may be read, but not built from pieces or called.
    if (
      token === "]" && after === "(" ||
      token === "[" && /^[\w$)\]]/.test(before) && /^["'`]/.test(after) && tokens[at + 2] === "+"
    ) return undefined;
    if (before === ".") at = /^[(`]/.test(after) && isName(token) && !among(METHODS, token) ? undefined : at;
    else if (token === "require") at = required(at);
    else if (module && !(after === "=" && tokens[at + 2] === "require") && !(after === ":" && "{,".includes(before))) {
      at = member(module, at + 1);
    }
    if (at === undefined) return undefined;
  }
  return writes.every((path) => path !== undefined) ? writes : undefined;
}
