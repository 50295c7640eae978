import assert from "node:assert/strict";
import { planStageRefuses } from "../../../lib/plans/openlogos/location.ts";

const DELTAS = "logos/changes/x/deltas";
const PAGES = `${DELTAS}/prd/2-product-design/2-page-design`;

const CASES = [
  [`${PAGES}/core-01-home.html`, "file", false],
  [`${PAGES}/core-01-home.md`, "file", true],
  [`${PAGES}/old/core-01-home.html`, "file", true],
  [PAGES, "file", false],
  [PAGES, "tree", true],
  [`${DELTAS}/prd/home.html`, "file", true],
  [`${DELTAS}/spec/a.md`, "file", true],
  ["logos/changes/X/Deltas/api/a.yaml", "file", true],
  [`${DELTAS}-notes.md`, "file", false],
  ["logos/changes/x/proposal.md", "file", false],
  ["logos/changes/x", "tree", true],
  ["logos/changes/xy", "tree", false],
  ["logos/changes/xy/deltas/spec/a.md", "file", false],
  ["src", "tree", false],
  ["", "tree", false],
];
for (const [path, reach, want] of CASES) {
  Deno.test(`planStageRefuses() ${want ? "refuses" : "allows"} the ${reach} "${path}"`, () =>
    assert.equal(planStageRefuses("x", path, reach), want));
}
