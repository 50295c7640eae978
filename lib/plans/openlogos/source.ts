import type { Effect, RunEffect, WriteEffect } from "../../core/effect.ts";
import { pathWithin } from "../../core/paths.ts";
import type { GuardedSettings } from "../../hosts/places.ts";
import { INSTRUCTION_PATHS } from "../../hosts/registry.ts";
import type { Project } from "../../project/project.ts";
import { LOGOS_CONFIG } from "../../project/root.ts";
import type { PlanSource } from "../source.ts";

async function unlaunches(before: string, after: string): Promise<boolean> {
  const { launchedModules } = await import("./state.ts");
  const launched = (text: string): string[] | undefined => {
    try {
      return launchedModules(text);
    } catch {
      return undefined;
    }
  };
  const [was, is] = [launched(before), launched(after)];
  if (!was) return before.includes("launched") && !is?.length;
  return was.some((id) => !is?.includes(id));
}

function logosFiles({ root, configured, machine }: Project): GuardedSettings[] {
  const modules = `${root}/logos/logos-project.yaml`;
  return [
    ...machine.disk.readText(modules)?.includes("launched") ? [{ path: modules, weakens: unlaunches }] : [],
    // With no gatepost.yaml its existence is what puts the project under proposals; any text will do.
    ...configured ? [] : [{ path: `${root}/${LOGOS_CONFIG}`, weakens: () => Promise.resolve(false) }],
  ];
}

/** A folder that is copied, moved or linked into a proposal's place may bring another plan's approval along. */
function approvesPlan({ machine: { platform, disk }, root, config }: Project, effect: WriteEffect): boolean {
  const inside = pathWithin(platform, `${root}/logos/changes`, effect.path);
  if (inside === undefined || effect.change === "remove") return false;
  if (/^[^/]+\/PLAN_APPROVED(?:\/|$)/i.test(inside)) return true;
  if (inside.includes("/") || inside === "archive" || effect.change !== "edit" || effect.rewrite) return false;
  const holdsApproved = (folder: string): boolean =>
    disk.list(folder).some((name) => disk.kind(`${folder}/${name}/PLAN_APPROVED`) !== "missing");
  return config.requirePlan ||
    (!/\.md$/.test(inside) && [`${root}/logos/changes`, `${root}/logos/changes/archive`].some(holdsApproved));
}

/** OpenLogos keeps only `core` from removal, so a module that is launched, or may be one after a rename, is ours to keep. */
function removesLaunched({ root, machine }: Project, { argv }: RunEffect, effects: readonly Effect[]): boolean {
  const [, group, verb, name = ""] = argv.filter((word) => !word.startsWith("-"));
  const text = machine.disk.readText(`${root}/logos/logos-project.yaml`) ?? "";
  if (group !== "module" || verb !== "remove" || !text.includes("launched")) return false;
  const own = text.split(/^\s*- /m).filter((entry) => /\bid: *["']?([\w.-]+)/.exec(entry)?.[1] === name);
  const renames = effects.some((other) => other.kind === "run" && other.argv.includes("rename"));
  return renames || own.length === 0 || !own.every((entry) => /lifecycle: *["']?initial/.test(entry));
}

export const OPENLOGOS: PlanSource = {
  judges: /^logos(?:$|\/changes(?:\/|$))/i,
  guarded: logosFiles,
  approves: (project, effect) =>
    effect.kind === "write"
      ? approvesPlan(project, effect)
      : effect.kind === "unknown"
      ? effect.text.includes("PLAN_APPROVED")
      : effect.kind === "run" && effect.role === "openlogos" &&
        project.config.requirePlan && effect.argv.includes("--auto"),
  reserves: (project, effect, effects) => effect.role === "openlogos" && removesLaunched(project, effect, effects),
  load: () => import("./plans.ts"),
};

/** What may be written with no proposal: OpenLogos's own files, and those that instruct an agent. */
export const LOGOS_FILES = new RegExp(
  `^(?:${
    [
      "logos/changes/",
      "logos/skills/",
      "logos/spec/",
      "logos/.openlogos-guard",
      "logos/logos-project.yaml",
      ".gitignore",
      "AGENTS.md",
      ...INSTRUCTION_PATHS,
    ]
      .map((path) => path.replaceAll(".", "\\.").replace(/[^/]$/, "$&$$")).join("|")
  }|README(?:\\.[^/]+)?\\.md$)`,
);
