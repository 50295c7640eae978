import type * as z from "zod/mini";
import { Fault } from "../core/fault.ts";
import { askToMend } from "../core/messages.ts";
import { nearest } from "../core/words.ts";
import { yamlLine } from "../core/yaml.ts";
import * as say from "./messages.ts";

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Readonly<Record<string, string>> = { object: "map", record: "map", array: "list", string: "text" };

/** The keys that `schema` knows at `path`. */
function keysAt(schema: z.core.$ZodType | undefined, path: readonly PropertyKey[]): string[] {
  const def = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  switch (def?.type) {
    case "object":
      return path.length === 0 ? Object.keys(def.shape) : keysAt(def.shape[String(path[0])], path.slice(1));
    case "array":
      return keysAt(def.element, path.slice(1));
    case "record":
      return keysAt(def.valueType, path.slice(1));
    case "union":
      return def.options.flatMap((option) => keysAt(option, path));
    case "pipe":
      return keysAt(def.in, path);
    default:
      return def && "innerType" in def ? keysAt(def.innerType, path) : [];
  }
}

/** A misspelt key explains the missing one beside it, and of a union's branches the closest is the one meant. */
function mostTelling(issues: readonly Issue[]): Issue | undefined {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (issue?.code !== "invalid_union") return issue;
  const [closest] = issue.errors.filter((branch) =>
    branch.some(({ code, path }) => code !== "invalid_type" || path.length)
  )
    .toSorted((a, b) => a.length - b.length);
  const inner = closest && mostTelling(closest);
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

function wanted(issue: Issue): string {
  switch (issue.code) {
    case "invalid_value":
      return issue.values.join(" | ");
    case "invalid_type":
      return `<${TYPE_NAMES[issue.expected] ?? issue.expected}>`;
    case "invalid_union":
      return [...new Set(issue.errors.flatMap((branch) => branch.map(wanted)))].join(" | ");
    case "too_small":
      return issue.origin === "number" ? `${issue.inclusive ? ">=" : ">"} ${issue.minimum}` : '!= ""';
    case "too_big":
      return `<= ${issue.maximum} ${issue.origin === "array" ? "entries" : "characters"}`;
    default:
      return issue.message;
  }
}

/** Turns a schema's complaints about a YAML file into one message that names the line. */
export function configFault(file: string, text: string, schema: z.core.$ZodType, issues: readonly Issue[]): Fault {
  const issue = mostTelling(issues);
  const path = issue?.path ?? [];
  const key = issue?.code === "unrecognized_keys" ? issue.keys[0] : undefined;
  const message = key === undefined
    ? say.wrongValue(file, yamlLine(text, path), path.join("."), issue ? wanted(issue) : "")
    : say.unknownKey(
      file,
      yamlLine(text, [...path, key]),
      [...path, key].join("."),
      nearest(key, keysAt(schema, path)),
    );
  return new Fault("config_invalid", message, askToMend(file));
}
