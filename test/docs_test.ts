import assert from "node:assert/strict";
import { dirname, resolve } from "pathe";
import { COMMANDS } from "../lib/cli/commands.ts";
import { DISK } from "../lib/core/disk.ts";
import { parseConfig } from "../lib/project/config_file.ts";
import { CHECKOUT } from "./harness/scratch.ts";

const filesIn = (path) =>
  DISK.kind(path) === "directory" ? DISK.list(path).flatMap((name) => filesIn(`${path}/${name}`)) : [path];
const REFERENCE = DISK.readText(`${CHECKOUT}/docs/reference.md`);

Deno.test("the reference lists exactly the gates' refusal codes", () => {
  const source = filesIn(`${CHECKOUT}/lib`).map(DISK.readText).join();
  const codes = (text, pattern) => [...new Set(text.match(pattern))].sort();
  assert.deepEqual(
    codes(REFERENCE, /(?<=`)(?:governance|proposal)_\w+/g),
    codes(source, /(?<=")governance_\w+|(?<=refuse\(")proposal_\w+/g),
  );
});

Deno.test("the reference lists every command, and its example of a configuration is valid", () => {
  assert.deepEqual(Object.keys(COMMANDS).filter((name) => !new RegExp(`^\\| \`${name}\\b`, "m").test(REFERENCE)), []);
  assert.equal(parseConfig(/```yaml\n([^]*?)```/.exec(REFERENCE)[1]).tools.mcp__docs__search, "read");
});

Deno.test("every link in the manual leads to a file and a heading that exist", () => {
  const anchors = (path) =>
    DISK.readText(path).match(/(?<=^#+ ).*/gm).map((title) =>
      title.toLowerCase().replace(/[^\p{L}\w -]/gu, "").replaceAll(" ", "-")
    );
  const broken = [`${CHECKOUT}/README.md`, `${CHECKOUT}/CLAUDE.md`, ...filesIn(`${CHECKOUT}/docs`)].flatMap((page) =>
    [...DISK.readText(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
      const target = file ? resolve(dirname(page), file) : page;
      return DISK.kind(target) === "missing" || (anchor && !anchors(target).includes(anchor));
    }).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});
