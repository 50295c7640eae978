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
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/config.ts";

/** The one document in `text`; nothing when it holds only comments. A syntax error names `file` and the line. */
export function parseYaml(file: string, text: string): unknown {
  try {
    const documents = loadAll(text).filter((document) => document !== null);
    if (documents.length > 1) throw new YAMLException("more than one document");
    return documents[0];
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new Fault(
      "config_invalid",
      say.invalidYaml(file, (error.mark?.line ?? 0) + 1, error.reason),
      say.askToMend(file),
    );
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
