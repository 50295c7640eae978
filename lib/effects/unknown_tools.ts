import { orAbsent } from "../core/disk.ts";
import type { WriteEffect } from "../core/effect.ts";
import type { ToolUse } from "../core/event.ts";
import { entriesOf, itemsOf } from "../core/json.ts";
import type { Machine } from "../core/machine.ts";
import { scriptLine } from "../core/words.ts";
import { among } from "../shell/value.ts";
import { rewritten } from "./edits.ts";

// A tool that no host's table knows, MCP's above all, is judged by the words of its name and by what its input names.

const READ_WORDS = "get list read search find view show describe status diff log tree info grep glob lookup blame";
const WRITE_WORDS =
  "write edit create update delete remove move rename replace insert append add set put patch apply " +
  "save upload download run exec execute commit push merge publish fix format mark copy export generate install clear";
const PATH_KEY = /path|file|dir|folder|uri$/i;
/** These say where the tool works, and not what it changes. */
const PLACE_KEY =
  /^(?:cwd|work_?dir|working_?dir(?:ectory)?|(?:repo(?:sitory)?|project|workspace)_?(?:path|root|dir)|root)$/i;
const MAX_STRINGS = 2000;
const MAX_PATH = 1000;

type Input = NonNullable<ToolUse["input"]>;

/** The words of a tool's own name, without its server's. */
function nameWords(name: string): string[] {
  return (name.split("__").at(-1) ?? "").replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase().split(/[^a-z]+/);
}

/** Whether a tool's name says that it only reads. In `get_commit` the second verb is a noun, but not in `get_or_create`. */
export function soundsLikeRead(name: string): boolean {
  const words = nameWords(name);
  const read = words.findIndex((word) => among(READ_WORDS, word));
  const writes = (word: string, index: number): boolean =>
    among(WRITE_WORDS, word) &&
    (index < read || /^(?:replace|write|edit|delete|remove)$/.test(word) ||
      /^(?:and|or|then)$/.test(words[index - 1] ?? ""));

  return read >= 0 && !words.some(writes);
}

/** The shell command that a tool stands for: the one that it is given, or that of Git or a forge. */
export function commandFor(name: string, input: Input): string | undefined {
  const text = (...keys: string[]): string[] =>
    keys.flatMap((key) => [input[key]].flat()).filter((value) => typeof value === "string");
  const flag = (option: string, ...keys: string[]): string[] => keys.some((key) => input[key] === true) ? [option] : [];
  const words = nameWords(name);
  const has = (list: string): boolean => words.some((word) => among(list, word));
  const [given] = text("command", "cmd");
  if (given !== undefined && has("run exec execute shell bash terminal process command")) return given;
  const tag = text("tag_name", "tagName", "tag", "name").slice(0, 1);
  if (has("release") && has("create publish update edit delete upload")) {
    return scriptLine([
      "gh",
      "release",
      "create",
      ...tag,
      ...text("target_commitish", "target").flatMap((target) => ["--target", target]),
    ]);
  }
  if (has("publish") && /npm|pypi|cargo|crate|gem|package|registry/i.test(name)) return "npm publish";
  if (
    has("merge") && has("pull pr mr request") && (words[0] === "merge" || has("accept") || words.at(-1) === "merge")
  ) return "gh pr merge";
  if (has("commit") && (/git/i.test(name) || words[0] === "commit")) {
    return scriptLine([
      "git",
      "commit",
      ...flag("--all", "all"),
      ...flag("--amend", "amend"),
      ...flag("--no-verify", "noVerify", "no_verify"),
      "-m",
      "-",
      "--",
      ...text("files", "filesToStage"),
    ]);
  }
  const verb = /git(?![hl])/i.test(name) &&
    words.find((word) => among("add push pull merge rebase checkout reset stash tag revert clean restore", word));
  if (!verb) return undefined;
  const mode = text("mode").filter((word) => among("hard soft mixed", word)).map((word) => `--${word}`);
  const options = [...mode, ...flag("--force", "force"), ...flag("--tags", "tags"), ...flag("--delete", "delete")];
  const refs = text("branch", "branch_name", "branchName", "ref", "target", "files");
  const remote = verb === "push" || verb === "pull" ? text("remote")[0] ?? "origin" : [];
  return scriptLine([
    "git",
    verb,
    ...options,
    ...[remote].flat(),
    ...verb === "tag" || verb === "push" ? tag : [],
    ...refs,
  ]);
}

/** Where a tool is told to work. */
export function placeOf(input: Input): string | undefined {
  return Object.entries(input).flatMap(([key, value]) =>
    PLACE_KEY.test(key) && typeof value === "string" ? value : []
  )[0];
}

/** Whether a tool commits files on a forge, where no check has seen them. */
export function commitsRemotely(name: string, input: Input): boolean {
  return nameWords(name).some((word) => word === "file" || word === "files") && "branch" in input &&
    ("repo" in input || "project_id" in input);
}

/** Each short text of the input, with the key that it stands under. Nothing when there are too many to look at. */
function textsIn(input: Input): [key: string, text: string][] | undefined {
  const texts: [string, string][] = [];
  const pending: [string, unknown][] = Object.entries(input);
  for (const [key, value] of pending) {
    if (pending.length > MAX_STRINGS) return undefined;
    if (typeof value === "string" && value.length <= MAX_PATH && /^[^\n\0]+$/.test(value)) texts.push([key, value]);
    for (const item of itemsOf(value)) pending.push([key, item]);
    for (const entry of entriesOf(value)) pending.push(entry);
  }
  return texts;
}

/** The writes to what an unknown tool's input names. `locate` makes a path real. */
export function namedWrites(
  { name, input = {} }: ToolUse,
  { disk }: Machine,
  locate: (path: string) => string,
): WriteEffect[] | undefined {
  const words = nameWords(name);
  const removes = words.some((word) => among("delete remove move rename rm mv trash", word));
  return textsIn(input)?.flatMap(([key, text]): WriteEffect[] => {
    const given = text.startsWith("file://") ? orAbsent(() => decodeURIComponent(text.slice(7))) ?? text : text;
    if (
      PLACE_KEY.test(key) || /^\w+:\/\//.test(given) ||
      /^(?:content|text|body|message|title|description|query|old|new)(?!.*(?:path|file))/i.test(key)
    ) return [];
    const path = locate(given);
    const kind = disk.kind(path);
    const isNamed = PATH_KEY.test(key) ||
      (/^(?:source|src|dest|destination|target|from|to|output|out)$/i.test(key) && /^\S*[/.]\w+$/.test(given) &&
        !given.includes("@"));
    if (!isNamed && kind !== "file") return [];
    if (kind === "directory") return [{ kind: "write", path, reach: "tree", change: removes ? "remove" : "format" }];
    if (words.includes("directory") || words.includes("mkdir")) {
      return [{ kind: "write", path, reach: "file", change: "mkdir" }];
    }
    const rewrite = (before: string): string | undefined => removes ? undefined : rewritten(input, before);
    return [{ kind: "write", path, reach: "file", change: "edit", rewrite }];
  });
}
