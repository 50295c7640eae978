import assert from "node:assert/strict";
import { archiveProposal, openProposal } from "../../../lib/plans/openlogos/lifecycle.ts";
import { activeProposal, GUARD, logosProject, PROJECT_YAML } from "../../harness/proposals.ts";

const NOW = new Date(2026, 0, 2, 3, 4);
const ARCHIVED = "logos/changes/archive/20260102-0304-x";
const modules = (...ids) => ({ [PROJECT_YAML]: `modules: [${ids.map((id) => `{ id: ${id} }`)}]` });

const OPENED = [
  ["takes the only module", modules("a"), undefined, "a"],
  ["takes core among several", modules("a", "core"), undefined, "core"],
  ["takes core when there is none", modules(), undefined, "core"],
  ["takes the module given", modules("a", "core"), "a", "a"],
  ["replaces a guard whose proposal has gone", activeProposal(), undefined, "core"],
];
for (const [behaviour, files, given, module] of OPENED) {
  Deno.test(`openProposal() ${behaviour}`, async () => {
    using scratch = logosProject(files);
    openProposal(await scratch.project(), "y", given, NOW);
    const guard = { activeChange: "y", module, createdAt: NOW.toISOString() };
    assert.equal(scratch.read(GUARD), `${JSON.stringify(guard, null, 2)}\n`);
    assert.ok(scratch.read("logos/changes/y/proposal.md").includes(`\n> module: ${module} | created: 2026-01-02\n`));
  });
}

const NOT_OPENED = [
  ["a second proposal", activeProposal({ "proposal.md": "" }), "y", undefined, "proposal_active"],
  ["an unparsable guard file", { [GUARD]: "{" }, "y", undefined, "guard_invalid"],
  ["an existing folder", { "logos/changes/y/notes.md": "" }, "y", undefined, "proposal_exists"],
  ["an unknown module", {}, "y", "a", "module_unknown"],
  ["an open choice of modules", modules("a", "b"), "y", undefined, "module_unknown"],
  ...["../y", "Y", "-y", "y\n", "archive", "y".repeat(101)]
    .map((slug) => [`the slug ${JSON.stringify(slug.slice(0, 9))}`, {}, slug, undefined, "slug_invalid"]),
];
for (const [what, files, slug, module, code] of NOT_OPENED) {
  Deno.test(`openProposal() refuses ${what}`, async () => {
    using scratch = logosProject(files);
    const project = await scratch.project();
    assert.throws(() => openProposal(project, slug, module, NOW), { code });
    assert.equal(scratch.exists(`logos/changes/${slug}/tasks.md`), false);
    assert.equal(scratch.exists(GUARD) ? scratch.read(GUARD) : undefined, files[GUARD]);
  });
}

Deno.test("openProposal() does not write through a guard file that is a symlink", async () => {
  using scratch = logosProject({ "package.json": "{}" });
  Deno.symlinkSync(scratch.path("package.json"), scratch.path(GUARD));
  openProposal(await scratch.project(), "y", undefined, NOW);
  assert.equal(scratch.read("package.json"), "{}");
});

const GUARDS = [
  ["removes a guard that names it", {}, false],
  ["removes an unparsable guard", { [GUARD]: "" }, false],
  ["keeps the guard of another proposal", { [GUARD]: '{ "activeChange": "y" }' }, true],
];
for (const [behaviour, files, kept] of GUARDS) {
  Deno.test(`archiveProposal() ${behaviour}`, async () => {
    using scratch = logosProject({ ...activeProposal({ "deltas/api/a.yaml": "mine" }), ...files });
    archiveProposal(await scratch.project(), "x", NOW);
    assert.equal(scratch.read(`${ARCHIVED}/deltas/api/a.yaml`), "mine");
    assert.deepEqual([scratch.exists("logos/changes/x"), scratch.exists(GUARD)], [false, kept]);
  });
}

for (const [slug, code] of [["x", "archive_exists"], ...["y", "../../src", "archive", "."].map((slug) => [slug])]) {
  Deno.test(`archiveProposal() moves nothing for "${slug}"`, async () => {
    using scratch = logosProject({ ...activeProposal({ "a.md": "" }), [`${ARCHIVED}/a.md`]: "", "src/a.ts": "" });
    const project = await scratch.project();
    assert.throws(() => archiveProposal(project, slug, NOW), { code: code ?? "proposal_missing" });
    assert.ok([GUARD, "logos/changes/x/a.md", "src/a.ts"].every((name) => scratch.exists(name)));
  });
}
