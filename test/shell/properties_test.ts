import assert from "node:assert/strict";
import * as fc from "fast-check";
import { analyseCommand } from "../../lib/shell/analyse.ts";
import { tokenise } from "../../lib/shell/powershell/words.ts";
import { diffPaths } from "../../lib/shell/programs/patches.ts";
import { awkEffects } from "../../lib/shell/scripts/awk.ts";
import { javascriptWrites } from "../../lib/shell/scripts/javascript.ts";
import { perlOnlyFilters } from "../../lib/shell/scripts/perl.ts";
import { pythonWrites } from "../../lib/shell/scripts/python.ts";
import { sedWrites } from "../../lib/shell/scripts/sed.ts";
import { Scratch } from "../harness/scratch.ts";
import { contextOf } from "./harness.ts";

const SEEDED = { seed: 7, numRuns: Number(Deno.env.get("GATEPOST_PROPERTY_RUNS") ?? 300) };
const PUNCTUATION = [..."/\\[]{}()\"'`;,|&<>$@#!=*. \n\t"];

function soup(pieces, maxLength = 14) {
  return fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));
}

/** `effect` among harmless statements. */
function hidden(harmless, effects, separators) {
  const some = fc.array(fc.constantFrom(...harmless), { maxLength: 3 });
  return fc.tuple(some, fc.constantFrom(...effects), some, fc.constantFrom(...separators))
    .map(([before, effect, after, separator]) => [...before, effect, ...after].join(separator));
}

Deno.test("the script readers return on any text", async () => {
  const text = soup([...PUNCTUATION, "s", "w", "a", "print", "open", "f", "require", "--- ", "@'", "import "], 40);
  for (
    const read of [
      sedWrites,
      awkEffects,
      perlOnlyFilters,
      pythonWrites,
      javascriptWrites,
      tokenise,
      (diff) => diffPaths(diff, 1),
    ]
  ) {
    await fc.assert(fc.property(text, (script) => void read(script)), SEEDED);
  }
});

Deno.test(
  { name: "sedWrites() passes no script that GNU sed's sandbox refuses", ignore: Deno.build.os !== "linux" },
  async () => {
    const pieces = [
      "s/a/b/",
      "s|a|",
      "s/[/]/",
      "y/a/b/",
      "/a/",
      "\\,a,",
      "1",
      "$",
      "{",
      "}",
      ";",
      "\n",
      "w x",
      "W x",
      "e",
      "a ",
      "i\\",
      ":l",
      "b",
      "#",
      "p",
      "g",
      "\\",
      "/",
      "|",
      "[",
      "]",
      " ",
    ];
    await fc.assert(
      fc.property(soup(pieces, 6), (script) => {
        if (sedWrites(script)?.length !== 0) return;
        // With no input and in its sandbox, sed only compiles the script.
        const { stderr } = new Deno.Command("sed", {
          args: ["--sandbox", "-n", "-e", script, "/dev/null"],
          env: { LC_ALL: "C" },
        }).outputSync();
        assert.doesNotMatch(new TextDecoder().decode(stderr), /sandbox/);
      }),
      SEEDED,
    );
  },
);

Deno.test("awkEffects() never loses a write or a command among other statements", async () => {
  const harmless = [
    "x = a / 2 / b",
    'y = "a\\"; # >"',
    "if (a > b) print (a > b)",
    'sub(/["#]/, "/")',
    "n++ / 2",
    "z = $1 ~ /a\\/|b/",
    "print a,\nb",
  ];
  const effects = [
    'print > "f"',
    'printf("%s", a) >> f',
    'print a,\nb > "f"',
    'print | "c"',
    "c | getline",
    'system ("c")',
  ];
  await fc.assert(
    fc.property(hidden(harmless, effects, ["; ", "\n", " } { "]), (body) => {
      const found = awkEffects(`{ ${body} }`);
      return !found || found.writes.length + found.commands.length > 0;
    }),
    SEEDED,
  );
  for (const body of harmless) assert.deepEqual(awkEffects(`{ ${body} }`), { writes: [], commands: [] }, body);
});

Deno.test("analyseCommand() never loses a PowerShell write among reads", async () => {
  using repo = new Scratch();
  const effectsOf = async (command) =>
    (await analyseCommand(command, contextOf(repo, { dialect: "powershell" }))).effects;
  const harmless = [
    "echo 'a''\"'",
    'echo "a`"\'"',
    'echo "\\"',
    "ls <# ' #>",
    "echo @'\n'\"\n'@",
    "ls | ? { $_ -eq '}' }",
    "echo a#b",
  ];
  const effects = ["rm a", "ls > a", 'echo "$(rm a)"', "ls | % { rm a }", "$x = ni a", "echo (rm a)", "$f.Delete()"];
  await fc.assert(
    fc.asyncProperty(
      hidden(harmless, effects, ["; ", "\n", "\r\n", " && "]),
      async (script) => (await effectsOf(script)).length > 0,
    ),
    SEEDED,
  );
  for (const script of harmless) assert.deepEqual(await effectsOf(script), [], script);
});

Deno.test("analyseCommand() answers any text in either dialect, with absolute paths", async () => {
  using repo = new Scratch();
  const text = soup([
    ...PUNCTUATION,
    "rm ",
    "cd ",
    "git ",
    "a",
    "for ",
    "do ",
    "done",
    "<<E",
    "$(",
    "${",
    "sed -i ",
    "find ",
    "~",
  ], 20);
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom("bash", "powershell"), async (command, dialect) => {
      const { effects } = await analyseCommand(command, contextOf(repo, { dialect }));
      return effects.every(({ path }) => path === undefined || /^(?:[A-Z]:)?\/[^\uFDD0-\uFDDF]*$/.test(path));
    }),
    SEEDED,
  );
});
