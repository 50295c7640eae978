import assert from "node:assert/strict";
import { parseProjectFile } from "../../../lib/plans/openlogos/modules.ts";
import { ask, assertVerdicts } from "../../harness/gate.ts";
import { logosProject, PROJECT_YAML } from "../../harness/proposals.ts";

const MODULES = "modules:\n  - id: core\n    lifecycle: launched\n  - id: draft\n    lifecycle: initial\n";
const ENTRY = "  - path: logos/resources/a.md\n    desc: Requirements: read first\n";

for (
  const [where, text] of [
    ["under an empty list", `${MODULES}\nresource_index: []\n\n${ENTRY}\nconventions:\n  - a\n`],
    ["under another key", `${MODULES}resource_index: []\ndecision_counter:\n  next_id: 2\n${ENTRY}`],
    ["with CRLF", `resource_index: []\n${ENTRY}\n${MODULES}`.replaceAll("\n", "\r\n")],
  ]
) {
  Deno.test(`parseProjectFile() reads past the entries that sync adds ${where}`, () =>
    assert.deepEqual(parseProjectFile(text).modules.map(({ id, launched }) => [id, launched]), [["core", true], [
      "draft",
      false,
    ]]));
}

Deno.test("parseProjectFile() still names the line of a mistake in a module", () =>
  assert.throws(
    () => parseProjectFile(`resource_index: []\n${ENTRY}${MODULES.replace("initial", "lanched")}`),
    /yaml:8/,
  ));

Deno.test("a launched module cannot be removed, under any name", async () => {
  using repo = logosProject({ [PROJECT_YAML]: MODULES.replace("core", "main") });
  await assertVerdicts(repo, [
    ...[
      "openlogos module remove main",
      "npx @miniidealab/openlogos module remove main",
      "openlogos module rename main a && echo yes | openlogos module remove a",
    ].map((command) => [command, "governance_person_required"]),
    ...["openlogos module remove draft", "openlogos module rename main a", "npx @miniidealab/openlogos status"].map((
      command,
    ) => [command]),
  ]);
  assert.match((await ask(repo, "openlogos module remove main")).fix.en, /own terminal: openlogos module remove main$/);
});
