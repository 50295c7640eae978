import { parseTree } from "jsonc-parser";
import { unlessFault } from "../../core/fault.ts";
import { lineEnding } from "../../core/markdown.ts";
import { yamlScalars } from "../../core/yaml.ts";
import { parseProjectFile } from "./modules.ts";

const [BEGIN, END] = ["<!-- gatepost:begin -->", "<!-- gatepost:end -->"];

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** The ways to set the lifecycle of the module at `index`. Which one fits depends on the file's style. */
function candidates(text: string, index: number): string[] {
  const own = yamlScalars(text).filter(({ path }) => path.length === 3 && path[0] === "modules" && path[1] === index);
  const [key, value] = own.filter(({ path }) => path[2] === "lifecycle");
  if (value && value.end > value.start) return [splice(text, value.start, value.end, "launched")];
  if (key) {
    const afterColon = text.indexOf(":", key.end) + 1;
    return [splice(text, afterColon, afterColon, " launched")];
  }
  const [first] = own;
  if (!first) return [];
  const start = first.start - (/["']/.test(text.charAt(first.start - 1)) ? 1 : 0);
  const newLine = lineEnding(text) + " ".repeat(start - text.lastIndexOf("\n", start) - 1);
  const lineEnd = start + text.slice(start).search(/\r?\n|$/);
  return [
    splice(text, lineEnd, lineEnd, `${newLine}lifecycle: launched`),
    splice(text, start, start, `lifecycle: launched${newLine}`),
    splice(text, start, start, "lifecycle: launched, "),
  ];
}

/**
 * `logos-project.yaml` with the module at `index` launched and every other byte kept. Nothing when no edit in place
 * does just that, as when modules share their lifecycle through an alias.
 */
export function withLaunchedModule(text: string, index: number): string | undefined {
  const wanted = parseProjectFile(text).modules.map((module, at) =>
    at === index ? { ...module, launched: true } : module
  );
  return candidates(text, index).find((edited) =>
    unlessFault(() => JSON.stringify(parseProjectFile(edited).modules) === JSON.stringify(wanted))
  );
}

/** A valid `logos.config.json` without the `lifecycle` key of old projects. */
export function withoutLifecycleKey(text: string): string {
  // jsonc-parser's own removal joins the next key to the opening brace.
  const properties = parseTree(text.replace(/^\uFEFF/, " "))?.children ?? [];
  const index = properties.findIndex((property) => property.children?.[0]?.value === "lifecycle");
  const [before, own, after] = [properties[index - 1], properties[index], properties[index + 1]];
  if (!own) return text;
  if (after) return splice(text, own.offset, after.offset, "");
  return splice(text, before ? before.offset + before.length : own.offset, own.offset + own.length, "");
}

/** An instruction file with `rule` as our block, which replaces an earlier one or is added at the end. */
export function withInstructions(text: string, rule: string): string {
  const eol = lineEnding(text);
  const block = [BEGIN, "", ...rule.split("\n"), "", END].join(eol);
  const end = text.indexOf(END);
  const begin = end === -1 ? -1 : text.lastIndexOf(BEGIN, end);
  if (begin !== -1) return splice(text, begin, end + END.length, block);
  return text + (text === "" ? "" : text.endsWith("\n") ? eol : eol + eol) + block + eol;
}
