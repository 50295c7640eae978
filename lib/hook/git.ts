import { Fault } from "../core/fault.ts";
import type { Machine } from "../core/machine.ts";
import { faultRefusal, type Refusal, refusalText } from "../core/refusal.ts";
import { emit } from "../core/stdio.ts";
import type { GitHook } from "../hosts/git_hook_script.ts";
import { preCommitRefusal, prePushRefusal } from "../policy/git_hook.ts";
import { appendLog } from "../project/log.ts";
import { findProject, type Project } from "../project/project.ts";

async function refusalOf(project: Project, hook: GitHook): Promise<Refusal | undefined> {
  try {
    if (project.broken) throw project.broken;
    if (hook === "pre-commit") return await preCommitRefusal(project);
    return await prePushRefusal(project, await new Response(Deno.stdin.readable).text());
  } catch (error) {
    if (error instanceof Fault) return faultRefusal(error);
    throw error;
  }
}

/** Answers Git's own hook and gives the exit code. Hooks outlive a checkout, so one without gatepost.yaml passes. */
export async function runGitHook(machine: Machine, hook: GitHook): Promise<number> {
  const project = await findProject(machine, machine.cwd);
  const refusal = project?.configured && await refusalOf(project, hook);
  if (!project || !refusal) return 0;
  appendLog(project, { type: "refusal", code: refusal.code, detail: hook, host: "git" });
  emit(Deno.stderr, `${refusalText(refusal, project.language)}\n`);
  return 2;
}
