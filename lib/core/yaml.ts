import {
  EVENT_DOCUMENT,
  EVENT_MAPPING,
  EVENT_POP,
  EVENT_SCALAR,
  EVENT_SEQUENCE,
  getScalarValue,
  loadAll,
  parseEvents,
  YAMLException,
} from "js-yaml";
import { Fault } from "./fault.ts";
import * as say from "./messages.ts";
import { joinText, type Text } from "./text.ts";

const MAX_CHARACTERS = 1_000_000;

/** Aliases let a few lines stand for a value that has no end, or that no memory could spell out. */
function expandsTooFar(document: unknown): boolean {
  const pending = [document];
  let size = 0;
  while (pending.length > 0 && size <= MAX_CHARACTERS) {
    const value = pending.pop();
    if (typeof value === "string") size += value.length;
    if (typeof value !== "object" || value === null) continue;
    for (const part of Object.values(value)) {
      size++;
      pending.push(part);
    }
  }
  return size > MAX_CHARACTERS;
}

/** What to type instead, where the parser's own words do not show it. */
function adviceFor(file: string, { reason, mark }: YAMLException, text: string): Text {
  const line = text.split("\n")[mark?.line ?? 0] ?? "";
  const hint = reason === "deficient indentation"
    ? /^\s*[\]}]/.test(line) ? say.indentBracket : say.indentOrClose
    : /alias/.test(reason)
    ? say.quoteStar
    : [];
  return joinText([hint, say.askToMend(file)].flat(), " ");
}

/** The one document in `text`; nothing when it holds only comments. A syntax error names `file` and the line. */
export function parseYaml(file: string, text: string): unknown {
  const tooLarge = (): Fault => new Fault("config_invalid", say.yamlTooLarge(file, MAX_CHARACTERS), say.askToShorten);
  if (text.length > MAX_CHARACTERS) throw tooLarge();
  try {
    const documents = loadAll(text).filter((document) => document !== null);
    if (documents.length > 1) throw new YAMLException("more than one document");
    if (expandsTooFar(documents[0])) throw tooLarge();
    return documents[0];
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = (error.mark?.line ?? 0) + 1;
    throw new Fault("config_invalid", say.invalidYaml(file, line, error.reason), adviceFor(file, error, text));
  }
}

/** A scalar of a YAML text, which is a key or the value at `path`. The span excludes any quotes. */
export interface YamlScalar {
  readonly path: readonly (string | number)[];
  readonly isKey: boolean;
  readonly start: number;
  readonly end: number;
}

/** Where each key and value of valid YAML stands, for naming a line or editing one value in place. */
export function yamlScalars(text: string): YamlScalar[] {
  const scalars: YamlScalar[] = [];
  const open: { readonly isMap: boolean; count: number; key: string }[] = [];
  for (const event of parseEvents(text, {})) {
    if (event.type === EVENT_DOCUMENT) continue;
    if (event.type === EVENT_POP) {
      open.pop();
      continue;
    }
    const parent = open.at(-1);
    const isKey = parent !== undefined && parent.count++ % 2 === 0 && parent.isMap;
    if (event.type === EVENT_MAPPING || event.type === EVENT_SEQUENCE) {
      open.push({ isMap: event.type === EVENT_MAPPING, count: 0, key: "" });
    } else if (event.type === EVENT_SCALAR) {
      if (isKey) parent.key = getScalarValue(text, event);
      const path = open.map(({ isMap, key, count }) => isMap ? key : count - 1);
      scalars.push({ path, isKey, start: event.valueStart, end: event.valueEnd });
    }
  }
  return scalars;
}

/** The line of `path`, or of as much of it as exists. */
export function yamlLine(text: string, path: readonly PropertyKey[]): number {
  const scalars = yamlScalars(text);
  for (let length = path.length; length > 0; length--) {
    const found = scalars.find((scalar) => path.slice(0, length).every((part, index) => scalar.path[index] === part));
    if (found) return text.slice(0, found.start).split("\n").length;
  }
  return 1;
}
