import type { Arguments } from "../options.ts";
import type { Row, Table } from "../row.ts";
import type { Run } from "../run.ts";
import { isKnown, parentOf, under } from "../value.ts";

// The command lines of planning tools.

/** OpenSpec works in the nearest folder that has an `openspec` folder, or else where it is started. */
function openspecFolder(run: Run): string {
  for (let at = run.cwd; at !== undefined; at = at === parentOf(at) ? undefined : parentOf(at)) {
    if (run.kind(under(at, "openspec")) === "directory") return under(at, "openspec");
  }
  return "openspec";
}

/** A store is another folder, which only OpenSpec's own settings name. */
function inOpenspec(write: (run: Run, folder: string, name: string | undefined) => void): Row {
  return {
    when: { "--store": "unknown" },
    does: (run, { operands }) => {
      const name = operands.at(-1);
      write(run, openspecFolder(run), name !== undefined && isKnown(name) ? name : undefined);
    },
  };
}

const TREE = { reach: "tree" } as const;

function archive(run: Run, folder: string, name = ""): void {
  run.write(`${folder}/changes/${name}`, { ...TREE, change: "remove", replaces: true });
  run.write(`${folder}/changes/archive`, TREE);
  if (!run.args.includes("--skip-specs")) run.write(`${folder}/specs`, TREE);
}

/** Setting a project up also writes the files of whichever agents are chosen. */
function setUp(run: Run, args: Arguments): void {
  run.write(`${args.operands[0] ?? "."}/openspec`, TREE);
  if (args.value("--tools") !== "none") run.unknown();
}

const OPENSPEC: Row = {
  asks: "-V",
  values: "--store --schema --change --type --description --goal --tools --language --profile --scope",
  verbs: {
    "list show view status validate instructions templates schemas doctor help": "read",
    "": "read",
    "change spec": { verbs: { "show list validate": "read" } },
    context: { outputs: "--code-workspace" },
    new: { verbs: { change: inOpenspec((run, folder, name = "") => run.write(`${folder}/changes/${name}`, TREE)) } },
    archive: inOpenspec(archive),
    schema: {
      verbs: {
        "which validate": "read",
        "fork init": inOpenspec((run, folder, name = "") => {
          run.write(`${folder}/schemas/${name}`, TREE);
          if (run.args.includes("--default")) run.write(`${folder}/config.yaml`);
        }),
      },
    },
    init: setUp,
    "config store workset completion": { verbs: { "path list ls get doctor generate": "read" }, does: "unknown" },
  },
  does: "unknown",
};

export const PLANNING: Table = {
  openspec: OPENSPEC,
  "specify specify-cli": {
    verbs: {
      "check version": "read",
      "extension preset integration workflow": {
        verbs: { "list search info status resolve": "read" },
        does: "unknown",
      },
    },
    does: "unknown",
  },
  openlogos: "openlogos",
};
