// Words and streams are strings in which a Unicode noncharacter, a "hole", stands for what only running would tell.

/** Any text at all, options included. */
export const TEXT = "\uFDD0";
/** A file name, hash, branch or the like: not known, but neither an option nor a script. */
export const NAME = "\uFDD1";
export const NUMBER = "\uFDD2";
/** Follows a hole that stands for any number of words or lines. */
export const MORE = "\uFDD3";
/** Encloses an index into `Analysis.found`: a path that `find` or the like came upon. */
export const FOUND = "\uFDD4";
export const NAMES = NAME + MORE;
/** The name of a tag, in the long form that means the same to Git, so that a push can tell it from a branch. */
export const TAG = `refs/tags/${NAME}`;
/** The branch that the project has checked out as the call begins. To all but a push, it is a name like any other. */
export const BRANCH = NAME + NUMBER + NAME;
/** Lines that start with a name or a number, as `grep -n` and `nl` print them. */
export const NUMBERED_LINES = `${NAME}:${TEXT}`;

export function isKnown(value: string): boolean {
  return !/[\uFDD0-\uFDD4]/.test(value);
}

/** One of the words or lines that `value` stands for. */
export function single(value: string): string {
  return value.replaceAll(MORE, "");
}

export function withoutHoles(value: string): string {
  return value.replace(/\uFDD4\d+\uFDD4|[\uFDD0-\uFDD2]/g, "*").replaceAll(MORE, "");
}

/** What is still true of a stream when an unknown part of it is taken. */
export function blurred(stream: string): string {
  if (stream === NUMBERED_LINES || stream === TAG || stream === TAG + MORE) return stream;
  if (/^(?:\uFDD4\d+\uFDD4|\uFDD2)\uFDD3?\n?$/.test(stream)) return stream;
  return stream.includes(TEXT) || /(?:^|[\s"'\0])-|[;&|<>`$]|\w\(/.test(stream) ? TEXT : NAMES;
}

/** Whether `word` is in a space-separated list, the form that tables use because it costs nothing to load. */
export function among(list: string | undefined, word: string): boolean {
  if (list === undefined || word === "" || word.includes(" ")) return false;
  for (let at = list.indexOf(word); at >= 0; at = list.indexOf(word, at + 1)) {
    if ((list[at - 1] ?? " ") === " " && (list[at + word.length] ?? " ") === " ") return true;
  }
  return false;
}

export function lastName(path: string): string {
  return path.split("/").findLast((name) => name !== "") ?? "";
}

export function parentOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? /^[A-Z]:$/.test(path) ? path : "." : path.slice(0, slash) || "/";
}

/** The guarded files lie near the top, so that is where a list that must be cut starts. */
export function shallowestFirst(paths: readonly string[]): string[] {
  const depth = (path: string): number => path.replace(/^\.\//, "").split("/").length;
  return [...paths].sort((a, b) => depth(a) - depth(b));
}

export function isAbsolute(path: string): boolean {
  return /^(?:\/|[a-z]:[/\\])/i.test(path);
}

export function under(directory: string, path: string): string {
  return isAbsolute(path) ? path : `${directory === "/" ? "" : directory}/${path}`;
}

/** An absolute path as `cd` and Git read it: `..` drops the name before it, even when that name is a symlink. */
export function lexical(path: string): string {
  const [root = "", ...names] = path.split("/");
  const kept: string[] = [];
  for (const name of names) {
    if (name === "..") kept.pop();
    else if (name !== "" && name !== ".") kept.push(name);
  }
  return `${path.startsWith("//") ? "/" : root}/${kept.join("/")}`;
}
