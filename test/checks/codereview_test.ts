import assert from "node:assert/strict";
import { codeReviewOutcome, stagedFingerprint } from "../../lib/checks/codereview.ts";
import * as say from "../../lib/checks/messages.ts";

const VECTOR = "5fa43297a6ad9f208aff0a8d052362693b0db0db046d5e475a07d802fa16b520";
const entry = (mode, path, stage = "0") => ({ mode, id: "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", stage, path });
const area = {
  head: undefined,
  commonDirectory: "/p/.git",
  entries: [entry("100644", "a.txt"), entry("100755", "文.sh")],
  changed: ["a.txt"],
};

Deno.test("stagedFingerprint() gives CodeReview's digest", async () =>
  assert.equal(await stagedFingerprint(area), VECTOR));

Deno.test("stagedFingerprint() gives none for a symlink, a conflict or an unsafe path", async () => {
  for (const odd of [entry("120000", "a"), entry("100644", "a", "2"), entry("100644", "a\\b")]) {
    assert.equal(await stagedFingerprint({ entries: [odd] }), undefined);
  }
});

const SCOPE = {
  ...{ repo: "/p/.git", worktree: "/p", common_dir: "/p/.git" },
  ...{ endpoint: "e", model: "m", context_policy: "c", config_digest: "d", execution_mode: "x" },
};
const finding = (fields) => ({
  path: "a.txt",
  content: "c",
  severity: "s",
  category: "k",
  start_line: 1,
  end_line: 2,
  ...fields,
});

function run({ top, report, scope, exitCode = 0 }) {
  const bound = { fingerprint: VECTOR, baseline: null, scope: { ...SCOPE, ...scope } };
  const output = JSON.stringify({
    ...{ version: 1, producer: "codereview-plugin", host: "codex", session: "s1", task_id: "t", ...bound, ...top },
    report: {
      ...{ execution_status: "success", coverage_status: "limited", warnings: [], files_reviewed: 1, findings: [] },
      ...bound,
      ...report,
    },
  });
  return { status: "finished", exitCode, output };
}

const FAULTY = { result: "warning", summary: say.badReceipt };
const CASES = [
  ["takes a clean report as advisory", {}, { result: "warning", summary: say.advisory }],
  ["fails on a finding", { report: { findings: [finding()] } }, { result: "fail", summary: say.findings(1) }],
  ["ignores another worktree", { scope: { worktree: "/q" } }, undefined],
  ["doubts a finding outside the staged files", { report: { findings: [finding({ path: "文.sh" })] } }, FAULTY],
  ["doubts lines in reverse", { report: { findings: [finding({ start_line: 3 })] } }, FAULTY],
  ["doubts a run without an exit code", { exitCode: null }, FAULTY],
  ["doubts another session", { top: { session: "s2" } }, FAULTY],
  ["doubts another index", { report: { fingerprint: "0" } }, FAULTY],
  ["doubts another HEAD", { top: { baseline: "abc" } }, FAULTY],
  ["doubts another repository", { scope: { common_dir: "/q/.git" } }, FAULTY],
  ["doubts an extra key in the scope", { scope: { more: 1 } }, FAULTY],
  ["doubts a partial run", { report: { execution_status: "partial" } }, FAULTY],
  ["doubts a stale report", { report: { stale: true } }, FAULTY],
  ["doubts more files than are staged", { report: { files_reviewed: 2 } }, FAULTY],
];
for (const [behaviour, changes, want] of CASES) {
  Deno.test(`codeReviewOutcome() ${behaviour}`, async () => {
    assert.deepEqual(
      await codeReviewOutcome(run(changes), { session: "s1", worktree: "/p", area, real: (path) => path }),
      want,
    );
  });
}
