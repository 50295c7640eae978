import assert from "node:assert/strict";
import { discover } from "../../../lib/plans/flowguard/discovery.ts";
import { Scratch } from "../../harness/scratch.ts";

const KIT = ".specify/specs/001-a/spec.md";
const OPEN = "openspec/changes/b/proposal.md";
const POWERS = "docs/superpowers/plans/c.md";
const CASES = [
  ["nothing outside Git", [], "none", { status: "not_git", projectType: "unknown" }],
  ["an empty repository", [], "empty", { status: "assessment_required", projectType: "greenfield" }],
  ["code before the first commit", ["go.mod"], "empty", { projectType: "brownfield" }],
  ["Spec Kit", [KIT], "committed", { status: "ready", selected: "spec-kit" }],
  ["OpenSpec before Superpowers", [OPEN, POWERS], "committed", {
    selected: "openspec",
    systems: ["openspec", "superpowers"],
  }],
  ["Superpowers alone", [POWERS], "committed", { status: "ready", selected: "superpowers" }],
  ["a conflict", [KIT, OPEN], "committed", {
    status: "choice_required",
    selected: undefined,
    systems: ["spec-kit", "openspec"],
  }],
];
for (const [what, paths, git, expected] of CASES) {
  Deno.test(`discover() finds ${what}`, () => {
    using repo = new Scratch(Object.fromEntries(paths.map((path) => [path, ""])));
    const found = discover(repo.machine.disk, repo.root, git);
    assert.deepEqual(found, { ...found, ...expected });
  });
}
