import { shell } from "./evidence.ts";
import { ask, write } from "./gate.ts";
import { Scratch } from "./scratch.ts";
import { approveDirectly } from "./stages.ts";

export const CHECKS = "checks:\n  tests: { run: echo 1 ok, passed: '(\\d+) ok' }\n";
export const PLAN = "# Demo\n\nMake the *demo* work, which takes a change to `src/app.ts`.\n\n- [ ] It works\n";
export const PLAN_PATH = "docs/plans/demo.md";

/** A repository under `plan`, with `config` added to its settings. */
export function planRepo(files = {}, config = "") {
  return Scratch.repo({
    "gatepost.yaml": `workflow: plan\napprovers: anyone\n${CHECKS}${config}`,
    "src/app.ts": "1\n",
    ...files,
  });
}

/** Writes a plan and approves it in this process. */
export async function openPlan(repo, text = PLAN, path = PLAN_PATH) {
  repo.write({ [path]: text });
  await approveDirectly(repo, "plan", path);
}

/** The code with which a write of code is refused, or "pass". */
export async function codeGate(repo, path = "src/app.ts", options) {
  return (await ask(repo, write(path), options))?.code ?? "pass";
}

/** Gives the repository a bare `origin` that has its branch `main`. */
export function withOrigin(repo) {
  return shell(
    repo,
    "git init -q --bare -b main ../origin.git; git remote add origin ../origin.git; git push -qu origin main",
  );
}
