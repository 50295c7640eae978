import assert from "node:assert/strict";
import { dirname, join } from "pathe";
import { CHECKOUT } from "./harness/scratch.ts";

/** A folder of lib imports only from itself and from the rows before its own. */
const ROWS = [
  ["model"],
  ["state", "git"],
  ["shell", "documents"],
  ["effects", "evidence"],
  ["workflows", "supervisor"],
  ["gate", "hosts"],
  ["hook"],
  ["cli"],
];

function scriptsUnder(folder) {
  return [...Deno.readDirSync(`${CHECKOUT}/${folder}`)].flatMap(({ name, isDirectory }) =>
    isDirectory ? scriptsUnder(`${folder}/${name}`) : name.endsWith(".ts") ? [`${folder}/${name}`] : []
  );
}

/**
 * What a file imports and exports, from Deno's own parser. Each import has `uses(name)`. What a dynamic import
 * yields cannot be followed, so it counts as using each name that the file mentions.
 */
function outline(path, source) {
  const imports = [];
  const exports = [];
  const mentions = new Map();
  const members = new Set();
  const add = ({ value }, uses) =>
    imports.push({ from: value?.startsWith(".") ? join(dirname(path), value) : value, uses });
  const visitor = {
    Identifier: ({ name, range }) => mentions.set(name, (mentions.get(name) ?? new Set()).add(range[0])),
    MemberExpression: ({ object, property, computed }) =>
      members.add(`${object.name}.${computed ? "*" : property.name}`),
    TSQualifiedName: ({ left, right }) => members.add(`${left.name}.${right.name}`),
    ImportExpression: ({ source }) => add(source, (name) => mentions.has(name)),
    ExportAllDeclaration: ({ source }) => add(source, () => true),
    ImportDeclaration({ source, specifiers }) {
      const names = specifiers.map(({ imported }) => imported?.name);
      const space = specifiers.find(({ type }) => type === "ImportNamespaceSpecifier")?.local.name;
      add(
        source,
        (name) => names.includes(name) || members.has(`${space}.${name}`) || members.has(`${space}.*`) && !!space,
      );
    },
    ExportNamedDeclaration({ source, specifiers, declaration }) {
      const names = specifiers.map(({ local }) => local.name);
      if (source) add(source, (name) => names.includes(name));
      const ids = declaration ? (declaration.declarations ?? [declaration]).map(({ id }) => id) : [];
      const isType = declaration?.type.startsWith("TS") ?? false;
      for (const { name } of [...ids, ...specifiers.map(({ exported }) => exported)]) exports.push({ name, isType });
    },
  };
  Deno.lint.runPlugin({ name: "layout", rules: { outline: { create: () => visitor } } }, path, source);
  return { path, imports, exports, usesOwn: (name) => mentions.get(name)?.size > 1 };
}

const isProduct = ({ path }) => path === "main.ts" || path.startsWith("lib/");

function wrongImports(files) {
  const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));
  return files.filter(isProduct).flatMap(({ path, imports }) => {
    const own = path.split("/")[1];
    if (own !== undefined && rowOf(own) === -1) return [`${path} is in no row`];
    return imports.filter(({ from }) => {
      if (from === undefined) return true;
      if (!from.endsWith(".ts")) return false;
      const [top, folder] = from.split("/");
      return top !== "lib" || own !== undefined && folder !== own && rowOf(folder) >= rowOf(own);
    }).map(({ from }) => `${path} imports ${from ?? "a computed name"}`);
  });
}

function foreignImports(files) {
  const { imports: known } = JSON.parse(Deno.readTextFileSync(`${CHECKOUT}/deno.json`));
  return files.filter(isProduct).flatMap(({ path, imports }) =>
    imports.filter(({ from }) => from && !from.endsWith(".ts") && !Object.hasOwn(known, from.split("/")[0]))
      .map(({ from }) => `${path} imports ${from}`)
  );
}

/** What its own file uses may be exported for a test, or if it is a type, for the signatures that it stands in. */
function deadExports(files) {
  const uses = Map.groupBy(
    files.flatMap(({ path, imports }) => imports.map((entry) => ({ ...entry, byTest: path.startsWith("test/") }))),
    ({ from }) => from,
  );
  return files.filter(({ path }) => !path.endsWith("_test.ts")).flatMap(({ path, exports, usesOwn }) =>
    exports.filter(({ name, isType }) => {
      const users = (uses.get(path) ?? []).filter((entry) => entry.uses(name));
      if (users.some(({ byTest }) => !byTest || !isProduct({ path }))) return false;
      return !(usesOwn(name) && (isType || users.length > 0));
    }).map(({ name }) => `${path} exports ${name}`)
  );
}

let checkout;
function checkoutFiles() {
  return checkout ??= ["main.ts", ...["lib", ".ci", "test"].flatMap(scriptsUnder)]
    .map((path) => outline(path, Deno.readTextFileSync(`${CHECKOUT}/${path}`)));
}

Deno.test("lib imports only from the rows above", () => assert.deepEqual(wrongImports(checkoutFiles()), []));
Deno.test("lib imports no node: module, and no package beyond deno.json", () =>
  assert.deepEqual(foreignImports(checkoutFiles()), []));
Deno.test("every export is used", () => assert.deepEqual(deadExports(checkoutFiles()), []));

const A = "lib/model/a.ts";
const B = "lib/state/b.ts";
const CASES = [
  [wrongImports, "allows a row above", { [B]: `import "../model/a.ts";` }, 0],
  [wrongImports, "finds a row below", { [A]: `import type { T } from "../state/b.ts";` }, 1],
  [wrongImports, "finds a row-mate", { [B]: `export { git } from "../git/run.ts";` }, 1],
  [wrongImports, "finds a dynamic import", { [B]: `await import("../cli/run.ts");` }, 1],
  [wrongImports, "finds a computed import", { [B]: "await import(name);" }, 1],
  [wrongImports, "finds a folder with no row", { "lib/utils/a.ts": "" }, 1],
  [foreignImports, "finds node:", { [A]: `await import("node:fs");` }, 1],
  [foreignImports, "takes a string as text", { [A]: `import "zod/mini"; const s = 'import "node:fs"';` }, 0],
  [deadExports, "follows a namespace", {
    [A]: "export const used = 1, spare = 2;",
    [B]: `import * as say from "../model/a.ts"; const spare = say.used;`,
  }, 1],
  [
    deadExports,
    "follows a dynamic import",
    { [A]: "export const x = 1;", [B]: `(await import("../model/a.ts")).x;` },
    0,
  ],
  [deadExports, "finds what only a test uses", {
    [A]: "export function f() {}",
    "test/a_test.ts": `import { f } from "../${A}";`,
  }, 1],
];
for (const [find, behaviour, sources, count] of CASES) {
  Deno.test(`${find.name}() ${behaviour}`, () =>
    assert.equal(find(Object.entries(sources).map(([path, source]) => outline(path, source))).length, count));
}
