import { Arguments } from "../options.ts";
import { bring, move, placements } from "../programs/copy.ts";
import type { Run } from "../run.ts";
import type { Writing } from "../targets.ts";
import { among, lastName, parentOf, TEXT } from "../value.ts";
import type { Token } from "./words.ts";

/** Cmdlets and aliases that no parameter can make write. */
export const READING =
  "get-childitem gci ls dir get-content gc cat type get-item gi get-itemproperty gp get-location gl pwd " +
  "get-command gcm get-date get-process gps ps get-service get-member gm get-filehash get-acl get-variable get-alias " +
  "get-module get-unique get-psdrive get-computerinfo get-nettcpconnection select-string sls select-object select " +
  "sort-object sort where-object where ? measure-object measure group-object group compare-object compare diff test-path " +
  "resolve-path rvpa split-path join-path convert-path format-table ft format-list fl format-wide fw format-hex " +
  "out-string out-null out-host oh write-output write echo write-host write-error write-warning write-verbose " +
  "convertfrom-json convertto-json convertfrom-csv convertto-csv import-csv select-xml start-sleep sleep clear-host cls " +
  "findstr where.exe  tasklist";

const SWITCHES = "recurse force append nonewline passthru noclobber whatif confirm verbose notypeinformation";
const VALUED = "path literalpath filepath destination newname name itemtype type value encoding erroraction ea width " +
  "inputobject filter include exclude";

/** Parameters by their full lower-case name; nothing when one is unknown or ambiguous. */
export function parameters(words: readonly Token[]): Arguments | undefined {
  const args = new Arguments();
  for (let i = 0; i < words.length; i++) {
    const { value = "", quoted } = words[i] ?? {};
    const [, typed, attached] = quoted ? [] : /^-(\w+)(?::(.*))?$/s.exec(value) ?? [];
    if (typed === undefined) {
      args.operands.push(value);
      continue;
    }
    const all = `${SWITCHES} ${VALUED}`.split(" ").filter((name) => name.startsWith(typed.toLowerCase()));
    const name = all.length === 1 ? all[0] : all.find((other) => other === typed.toLowerCase());
    if (name === undefined) return undefined;
    args.options.push({ name, value: among(VALUED, name) ? attached || words[++i]?.value : undefined });
  }
  return args;
}

/** The named parameter, or else the next positional one. A wildcard or a provider such as `Env:` cannot be told. */
export function pathsOf(args: Arguments, names = "path literalpath filepath"): string[] {
  const given = args.value(names) ?? args.operands.shift() ?? TEXT;
  const listed = given.endsWith(",") || args.operands[0]?.startsWith(",") ? [TEXT] : given.split(",");
  return listed.map((path) => /[*?[]|^\w{2,}:|^[@~]/.test(path) ? TEXT : path.replaceAll("\\", "/"));
}

type Cmdlet = (run: Run, args: Arguments) => void;

function writes(how: Writing = {}): Cmdlet {
  return (run, args) => pathsOf(args).forEach((path) => run.write(path, how));
}

function transfer(args: Arguments): Arguments {
  const pair = new Arguments();
  pair.operands = [...pathsOf(args), ...pathsOf(args, "destination")];
  return pair;
}

function newItem(run: Run, args: Arguments): void {
  const type = (args.value("itemtype type") ?? (among("mkdir md", run.name) ? "d" : "f")).toLowerCase();
  const name = args.value("name");
  const paths = name !== undefined && !args.has("path") && args.operands.length === 0 ? ["."] : pathsOf(args);
  if (!/^[df]/.test(type)) run.unknown();
  for (const path of paths) {
    run.write(name ? `${path}/${name}` : path, { change: type.startsWith("d") ? "mkdir" : "edit" });
  }
}

export const WRITING: Readonly<Record<string, Cmdlet>> = {
  "set-content add-content ac clear-content clc out-file tee-object tee export-csv": writes(),
  "remove-item ri rm del erase rd rmdir": writes({ change: "remove", reach: "tree", replaces: true }),
  "new-item ni mkdir md": newItem,
  "copy-item cpi cp copy": (run, args) => {
    for (const [source, target] of placements(run, transfer(args))) bring(run, source, target, { recursive: true });
  },
  "move-item mi mv move": (run, args) => move(run, transfer(args)),
  "rename-item rni ren": (run, args) => {
    const [[path = TEXT], [name = TEXT]] = [pathsOf(args), pathsOf(args, "newname")];
    args.operands = [path, `${parentOf(path)}/${lastName(name)}`];
    move(run, args);
  },
};
