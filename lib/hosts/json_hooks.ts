import { getNodeValue, type Node } from "jsonc-parser";
import { Fault } from "../core/fault.ts";
import { sortedJson } from "../core/json.ts";
import { appendItem, isBlank, member, removeItem, replaceSource, replaceValue, sourceOf } from "./json_edit.ts";
import * as say from "./messages.ts";
import { isWiredCommand, jsonTree } from "./settings.ts";
import type { Blanks, WiringJob } from "./setup.ts";
import { lineEnding } from "./text_edit.ts";

/** One of our entries, in the shape that most hosts share. */
export interface Group {
  readonly matcher?: string;
  readonly hooks: readonly [{ readonly type: "command"; readonly command: string; readonly timeout: number }];
}

interface Ours {
  readonly event: string;
  /** The group, or our handler alone when someone has put theirs in the same group. */
  readonly node: Node;
}

function eventLists(tree: Node | undefined): [event: string, list: Node][] {
  const hooks = member(tree, "hooks");
  return (hooks?.type === "object" ? hooks.children ?? [] : []).flatMap(({ children: [key, list] = [] }) =>
    list?.type === "array" ? [[key?.value, list]] : []
  );
}

function findOurs(tree: Node | undefined): Ours[] {
  return eventLists(tree).flatMap(([event, list]) =>
    (list.children ?? []).flatMap((group) => {
      const handlers = member(group, "hooks")?.children ?? [];
      return handlers.filter((handler) => isWiredCommand(member(handler, "command")?.value))
        .map((handler) => ({ event, node: handlers.length === 1 ? group : handler }));
    })
  );
}

/** What `setJsonHooks` must leave behind when it takes our entries out again; nothing once they are in. */
export function blanksOf(path: string, text: string): Blanks | undefined {
  const tree = jsonTree(path, text);
  if (findOurs(tree).length > 0) return undefined;
  if (!tree) return { "": "" };
  const containers = [["", tree], ["hooks", member(tree, "hooks")], ...eventLists(tree)] as const;
  return Object.fromEntries(
    containers.flatMap(([name, node]) => node && isBlank(text, node) ? [[name, sourceOf(text, node)]] : []),
  );
}

function add(path: string, text: string, event: string, group: Group): string {
  const tree = jsonTree(path, text);
  if (!tree) {
    const eol = lineEnding(text);
    return add(path, `${text}${/\S/.test(text) && !text.endsWith("\n") ? eol : ""}{}${eol}`, event, group);
  }
  const hooks = member(tree, "hooks");
  if (!hooks) return appendItem(text, tree, { [event]: [group] }, "hooks");
  const list = member(hooks, event);
  if (!list && hooks.type === "object") return appendItem(text, hooks, [group], event);
  if (list?.type === "array") return appendItem(text, list, group);
  const wanted = list ? `"${event}": […]` : `"hooks": {…}`;
  throw new Fault("settings_unparsable", say.misshapen(path, wanted), say.mendSettings(path));
}

/** Removes one entry, and then the list and the `hooks` that only it needed. */
function remove(path: string, text: string, { event, node }: Ours, blanks: Blanks): string {
  text = removeItem(text, node);
  for (const name of [event, "hooks"]) {
    const hooks = member(jsonTree(path, text), "hooks");
    const container = name === "hooks" ? hooks : member(hooks, event);
    if (!container || !isBlank(text, container)) break;
    const blank = blanks[name];
    text = blank === undefined ? removeItem(text, container) : replaceSource(text, container, blank);
  }
  return text;
}

/**
 * Makes our entries exactly `wanted`, by event, and leaves every other byte alone. An entry that stays keeps its place,
 * on which a host's approval may depend. Gives nothing when the file had no other reason to exist.
 */
export function setJsonHooks(
  path: string,
  before: string,
  wanted: Readonly<Record<string, Group>>,
  blanks: Blanks,
): string | undefined {
  let text = before;
  const ours = (): Ours[] => findOurs(jsonTree(path, text));
  const ownGroup = (all: readonly Ours[], event: string): Ours | undefined =>
    all.find((entry) => entry.event === event && member(entry.node, "hooks"));
  for (const [event, group] of Object.entries(wanted)) {
    const node = ownGroup(ours(), event)?.node;
    if (!node) text = add(path, text, event, group);
    else if (sortedJson(getNodeValue(node)) !== sortedJson(group)) text = replaceValue(text, node, group);
  }
  for (;;) {
    const all = ours();
    const surplus = all.findLast((entry) => !wanted[entry.event] || entry !== ownGroup(all, entry.event));
    if (!surplus) break;
    text = remove(path, text, surplus, blanks);
  }

  const tree = jsonTree(path, text);
  if (text === before || !tree || !isBlank(text, tree)) return text;
  const blank = blanks[""];
  if (blank === "") return text.slice(0, tree.offset);
  return blank === undefined && text.trim() === sourceOf(text, tree)
    ? undefined
    : replaceSource(text, tree, blank ?? "{}");
}

/** Wires a host whose settings list groups of commands under each event. */
export function wireGroups(job: WiringJob): void {
  const { project: { machine }, install, path, command, events, second } = job;
  const groups = events.map(({ event, matcher, seconds }): [string, Group] => [
    event,
    { matcher, hooks: [{ type: "command", command, timeout: seconds * second }] },
  ]);
  job.edit(path, (text) => {
    if (install) job.blanks = machine.disk.kind(path) === "missing" ? {} : blanksOf(path, text) ?? job.blanks;
    return setJsonHooks(path, text, Object.fromEntries(groups), job.blanks);
  });
}
